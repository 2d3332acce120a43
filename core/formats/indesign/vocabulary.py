"""What designers call their styles, labels and tags.

English, French, German, Dutch, Spanish, Italian, Portuguese and the Nordic languages, without accents.
"""

from typing import Final, Literal

from core.templates.roles import Role

IGNORE: Final = "ignore"
Meaning = Role | Literal["ignore"]

# When a name holds several of these, the earliest line wins: "Photo caption" is a caption,
# "Titre exergue" a quote and "Texte titre" a title. Words written together also match apart ("pull quote").
_BY_PRECEDENCE: tuple[tuple[Meaning, str], ...] = (
    (
        IGNORE,
        """folio folios pagenumber pageno pagination numerodepage runninghead runningheader titrecourant
        masthead footer pieddepage pageheader seitenzahl paginanummer paginering kolumnentitel sidetall
        sidnummer advert adverts advertisement advertising publicite anzeige anzeigen advertentie
        advertenties publicidad pubblicita annons annonse annonser""",
    ),
    (
        Role.CAPTION,
        """caption captions cutline legend legende legendes bildunterschrift bildtext bildlegende bildzeile
        phototext imagetext textephoto fototekst bijschrift onderschrift fotobijschrift fotoonderschrift
        piedefoto piefoto leyenda didascalia dida legenda bildetekst billedtekst kuvateksti""",
    ),
    (
        Role.OTHER,
        """byline bylines author signature auteur autor autore autorenzeile firma assinatura credit credits
        credito fotocredit photocredit copyright jumpline renvoi factbox facttitle factbody infobox""",
    ),
    (
        Role.QUOTE,
        """quote quotes pullquote blockquote liftout callout exergue citation relance zitat citaat streamer
        cita destacado citazione citacao olho citat sitat sitaatti""",
    ),
    (
        Role.BODY,  # headings that run inside the text
        """crosshead crossheads intertitre intertitres zwischentitel zwischenuberschrift tussenkop
        ladillo intertitulo titoletto mellanrubrik mellomtittel mellemrubrik valiotsikko""",
    ),
    (
        Role.SUBTITLE,
        """subtitle subtitles subhead subheading subheadline subhed deck dek soustitre sstitre untertitel
        unterzeile subtitel onderkop ondertitel subkop subtitulo bajada sottotitolo catenaccio linhafina
        underrubrik undertittel alaotsikko""",
    ),
    (
        Role.LEAD,
        """lede leadin preamble standfirst intro introduction summary abstract chapo chapeau accroche
        vorspann anreisser inleiding entradilla sumario sommario entrada ingress ingressi""",
    ),
    (
        Role.TAG,
        """kicker overline eyebrow strapline strap surtitre thematique commune rubrique tetiere dachzeile
        spitzmarke oberzeile ressort bovenkop antetitulo cintillo volanta occhiello chapeu vinjett
        stikktittel""",
    ),
    (
        Role.TITLE,
        """title titles headline headlines heading head hed titre titres titraille tit manchette titel
        uberschrift ueberschrift schlagzeile hauptzeile kop titulo titular titolo manchete rubrik tittel
        overskrift otsikko""",
    ),
    (Role.LEAD, "lead"),  # a "Lead headline" is the lead story's title
    (
        Role.BODY,
        """body bodytext bodycopy text txt copy texte textes corps courant labeur lettrine dropcap
        fliesstext grundtext grundschrift lauftext brottext mengentext broodtekst plattetekst tekst texto
        cuerpo testo corpo brodtext brødtekst leipateksti""",
    ),
    (
        Role.PHOTO,
        """photo photos photograph picture pictures pic image images img illustration illus visuel graphic
        foto fotos bild bilder beeld afbeelding imagen immagine imagem bilde billede kuva""",
    ),
    # Words that also name fonts, papers and ornaments: "Titre avec filet", "Body Source Serif".
    (Role.CAPTION, "bu pie"),
    (Role.TAG, "tag topic section"),
    (Role.BODY, "inter"),
    (Role.OTHER, "source other others"),
    (IGNORE, "ad ads pub pubs filet filets rule guides"),
)

# Each word with its precedence and its meaning.
WORDS: dict[str, tuple[int, Meaning]] = {
    word: (rank, meaning) for rank, (meaning, names) in enumerate(_BY_PRECEDENCE) for word in names.split()
}

# What follows these says where a paragraph stands, not what it is: "Texte après titre".
PLACINGS = frozenset({"after", "under", "below", "apres", "nach", "tras", "dopo", "efter", "etter"})

# Pairs in which the first word is no class: a typeface, or the story that leads the page.
FALSE_FRIENDS = frozenset(
    {("folio", weight) for weight in ("light", "book", "medium", "bold", "extra", "condensed", "std", "bt")}
    | {("lead", "story"), ("lead", "article")}
)

# Pictures that are not photos.
EMBLEMS = frozenset({"logo", "logos", "icon", "icone", "picto", "pictogramme", "ornament", "qr"})

# Names that say nothing of a class, and are not worth reporting. InDesign tags any text frame "Story".
NEUTRAL = frozenset({"story", "root", "article", "artikel", "normal", "basic", "default", "standard"})
