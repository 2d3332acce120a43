# From the repository's root: docker build -f infra/deploy/Dockerfile .
FROM python:3.11-slim AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PATH=/opt/makeready/bin:$PATH
RUN python -m venv /opt/makeready
WORKDIR /source

# PyPI's torch brings gigabytes of CUDA, which only TORCH=cuda keeps.
ARG TORCH=cpu
COPY constraints.txt .
RUN if [ "$TORCH" = cpu ]; then \
        pip install --constraint constraints.txt --no-deps --index-url https://download.pytorch.org/whl/cpu torch; \
    else \
        pip install --constraint constraints.txt torch; \
    fi
COPY . .
RUN pip install --constraint constraints.txt '.[news]'

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home makeready \
    && install -d -o makeready -g makeready /home/makeready/.cache
COPY --from=build /opt/makeready /opt/makeready
ENV PATH=/opt/makeready/bin:$PATH
USER 10001
ENTRYPOINT ["makeready"]
CMD ["--help"]
