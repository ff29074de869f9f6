"""Commands that stand for a character, and those that only lay out the page."""

from functools import cache

ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
) | {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307", "ddot": "\u0308"}

_SHAPES = {
    "": """@ / relax protect noindent indent centering raggedright raggedleft raggedbottom sloppy
        fussy flushbottom tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge
        sc scshape sf sffamily selectfont boldmath unboldmath hline toprule midrule bottomrule
        endhead endfirsthead endfoot endlastfoot maketitle tableofcontents listoffigures
        listoftables makeindex makeglossaries makeatletter makeatother phantomsection global long
        outer protected immediate noexpand nobreak allowbreak leavevmode unskip strut
        null frenchspacing nonumber notag qed qedhere displaystyle textstyle scriptstyle limits
        nolimits big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr middle left right vskip hskip
        kern mbox hbox vbox fbox text textsc textsf underline overline underbrace overbrace
        mathrm mathbf mathit mathtt mathsf mathcal mathbb mathfrak mathscr boldsymbol bm mathop
        mathbin mathrel widehat widetilde vec boxed lefteqn substack rlap llap smash hrule vrule
        hrulefill leftline rightline listfiles singlespacing onehalfspacing doublespacing fi
        mathord mathopen mathclose mathpunct mathinner columnbreak arraybackslash vline ExplSyntaxOn
        ExplSyntaxOff FloatBarrier hl ul uline uwave sout shortstack""",
    "[": """linebreak nolinebreak pagebreak nopagebreak makecell footnotemark printindex
        printglossary printglossaries printnomenclature
        printbibliography allowdisplaybreaks addlinespace framebox""",
    "*": "operatorname",
    "[[": "makebox",
    "*[{": """vspace includegraphics epsfbox epsfig includepdf pagestyle thispagestyle pagenumbering
        hyphenation bibliographystyle addbibresource nocite author date color pagecolor textcolor
        colorbox hypersetup lstset tikzset usetikzlibrary graphicspath geometry captionsetup setlist
        theoremstyle newlength newcounter stepcounter refstepcounter markright markleft cline
        cmidrule urlstyle phantom hphantom vphantom fancyhf fancyhead fancyfoot lhead chead rhead
        lfoot cfoot rfoot enlargethispage linespread selectlanguage foreignlanguage hyperlink
        hypertarget lstinputlisting verbatiminput VerbatimInput includeonly scalebox rotatebox
        typeout message special noalign glossary rowcolor cellcolor tag the newcount newdimen
        chaptermark sectionmark todo epsffile addvspace fontfamily fontshape fontseries fontencoding
        Needspace needspace usebox glsadd glsunset sisetup arabic Alph alph roman Roman ding
        microtypesetup setstretch tcbset tcbuselibrary includesvg pgfmathparse
        setcitestyle indexsetup vadjust""",
    "*[{{": """setlength addtolength settowidth settoheight addtocounter markboth addtocontents rule
        fontsize pdfbookmark numberwithin resizebox inputminted nomenclature
        fcolorbox write pgfmathsetmacro setkeys colorlet""",
    "{[[": "raisebox",
    "[[[{": "parbox",
    "{" * 9: "newtheoremstyle",
    "{{{": "addcontentsline definecolor",
}
LAYOUT_COMMANDS = {name: shape for shape, names in _SHAPES.items() for name in names.split()}
"""The arguments to pass over, in the notation of `Input.skip`. Any others are read as text."""

_OWN_SYMBOLS = {
    **{name: name for name in "% TeX LaTeX BibTeX Pr det gcd deg dim ker lg arg".split()},
    **dict.fromkeys(["\n", "\t", ">", "space", "enspace", "thinspace", "hfill", "hfil"], " "),
    **dict.fromkeys(["today", "-", "negthinspace"], ""),
    **{"S": "§", "P": "¶", "copyright": "©", "pounds": "£", "euro": "€", "ddag": "‡", "ne": "≠"},
    **{"bmod": " mod ", "mod": " mod ", "over": "/", "slash": "/", "|": "‖"},
    **{"textless": "<", "textgreater": ">", "textunderscore": "_", "textbar": "|", "not": "¬"},
    **{"degree": "°", "celsius": "°C", "ohm": "Ω", "micro": "μ", "perthousand": "‰", "land": "∧"},
    **{"checkmark": "✓", "lor": "∨", "lnot": "¬", "neg": "¬", "amp": " ", "lt": "<", "gt": ">"},
    **{"LaTeXe": "LaTeX2e", "AmS": "AMS", "newblock": " "},
    **{"dotfill": " … ", "and": " and ", "iff": "⇔", "implies": "⇒", "colon": ":", "lq": "‘"},
}


@cache
def symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db

    specs = get_default_latex_context_db().iter_macro_specs()
    known = {spec.macroname: spec.simplify_repl for spec in specs}
    plain = {name: s for name, s in known.items() if isinstance(s, str) and "%" not in s}
    return plain | _OWN_SYMBOLS
