"""Names for the arrays that pass between modules."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Matrix = NDArray[np.float32]
