"""What is known of ordinary commands and environments, as data.

A signature says what follows a name:

    s  an optional star      o  [optional], dropped    p  (optional), dropped
    m  {argument}, dropped   g  {optional}, dropped    t  {argument}, kept as text
    =  an optional =         n  a number               b  a box's size
    _  writes a space        /  ends the line          |  ends the paragraph     .  nothing
"""

from referee.manuscript.latex.meanings import word_set

# In a formula these stay as written.
LAYOUT = {
    ".": """maketitle tableofcontents listoffigures listoftables listofalgorithms centering
        raggedright raggedleft noindent indent rm it sl sc sf tt em rmfamily sffamily ttfamily
        mdseries upshape itshape slshape scshape normalfont selectfont unboldmath sloppy fussy
        frenchspacing nonfrenchspacing long outer protected immediate leavevmode @ / -
        phantomsection FloatBarrier onecolumn raggedbottom flushbottom singlespacing doublespacing
        onehalfspacing linenumbers nolinenumbers makeindex makeglossaries printindex balance null
        endhead endfoot endlastfoot IEEEpeerreviewmaketitle IEEEoverridecommandlockouts qed hss vss
        arraybackslash DontPrintSemicolon SetAlgoLined SetAlgoNoLine LinesNumbered showyourwork
        SetAlgoVlined ExplSyntaxOff BooleanTrue BooleanFalse endcsname onecolumngrid twocolumngrid
        startdata enddata nointerlineskip samepage cprotect robustify ignorespacesafterend
        theendnotes sloppypar justifying RaggedRight Centering appendixpage addappheadtotoc
        footnoterule nopagecolor tightlist restoregeometry goodbreak filbreak smaller larger
        processdelayedfloats currenttime kill VerbatimEnvironment obeylines endrefsection
        appendixtitleon appendixtitletocon IEEEQED centerlast sloppybottom insertcredits
        BIBentrySTDinterwordspacing BIBentryALTinterwordspacing EOS printcredits morecmidrules
        listoftodos Indp Indm""",
    "_": """quad qquad hfill hfil dotfill hrulefill enspace enskip thinspace space nobreakspace
        newblock""",
    "/": "newline BlankLine and And AND",
    "o_": "linebreak",
    "o|": "cleartooddpage cleartoevenpage",
    "|": """acks acknowledgments newpage clearpage cleardoublepage bigskip medskip smallskip vfill
        vfil eject bigbreak medbreak smallbreak columnbreak endgraf tcblower""",
    "o": """pagebreak nopagebreak nolinebreak footnotemark printbibliography printglossary
        printglossaries printnoidxglossary printnoidxglossaries printacronyms addlinespace
        allowdisplaybreaks printnomenclature glsaddall lipsum blindtext Blindtext modulolinenumbers
        centerfloat printendnotes printbibheading newrefcontext printunsrtglossary newrefsection""",
    "b": "hbox vbox vtop hrule vrule",
    "=n": "penalty",
    "sm": "enlargethispage needspace Needspace",
    "m": """pagestyle thispagestyle pagenumbering bibliographystyle hypersetup geometry newgeometry
        linespread setstretch theoremstyle markright hyphenation urlstyle usetikzlibrary tikzset
        pgfplotsset tcbset tcbuselibrary setcitestyle citestyle selectlanguage fontfamily fontseries
        fontshape fontencoding typeout message special date preprint pacs shorttitle shortauthors
        runningtitle runningauthor titlerunning authorrunning icmltitlerunning icmlkeywords orcid
        orcidlink orcidID inst corref fnref tnoteref thanksref IEEEauthorrefmark noalign newsavebox
        newbox arrayrulecolor AtEndOfPackage AtEndOfClass journal NeedsTeXFormat
        glsadd glsunset glsreset acused BibitemShut bibAnnoteFile setcopyright settopmatter acmDOI
        acmISBN acmYear acmJournal acmVolume acmNumber acmArticle acmMonth acmPrice copyrightyear
        startPage SetKwSty SetAlCapSkip IncMargin DecMargin printAffiliationsAndNotice everymath
        everydisplay everypar pdfinfo bibfont tablewidth endnotemark sethlcolor script mathversion
        savetabu KOMAoptions DocumentMetadata editor lstloadlanguages received accepted""",
    "om": """bookmark captionsetup fancyhead fancyfoot fancyhf lhead chead rhead lfoot cfoot rfoot
        ccsdesc Description usemintedstyle deleted SetCell SetRow""",
    "mom": "newcolumntype",
    "mo": "ProvidesPackage ProvidesClass ProvidesFile",
    "mm": """newunicodechar defbibheading ThisCenterWallPaper ThisLLCornerWallPaper
        ThisLRCornerWallPaper settowidth settoheight settodepth markboth addtocontents
        PassOptionsToPackage PassOptionsToClass PackageWarning PackageInfo ClassWarning
        icmlsetsymbol defcitealias DeclareUnicodeCharacter crefalias creflabelformat crefformat
        Crefformat AtBeginEnvironment AtEndEnvironment bibAnnote""",
    "omm": "rule pdfbookmark nomenclature",
    "mmm": "addcontentsline PackageError ClassError",
    "mmmm": "usefont pretocmd apptocmd",
    "ommmmm": "patchcmd",
    "ommm": "acmConference",
    "smommmgo": "titleformat",
    "smmmmo": "titlespacing",
    "t": """emph textit textsl textsc textsf texttt textrm textup textmd textnormal text mbox fbox
        underline uline uuline uwave hl ul so centerline leftline rightline afterpage nohyphens
        seqsplit IEEEauthorblockN institution department city state country streetaddress postcode
        fnm sur orgdiv orgname orgaddress shadowbox ovalbox doublebox bibnamefont bibfnamefont
        citenamefont natexlab sidecaption colhead tablehead tablecomments NoCaseChange @firstofone
        DIFadd DIFaddFL mathrm mathbf mathit mathsf mathtt boldsymbol bm operatorname""",
    "ot": "makecell thead shortstack added highlight",
    "oot": "makebox framebox",
    "mt": """foreignlanguage bibinfo bibfield adjustbox @secondoftwo href@noop
        Eprint BIBforeignlanguage tablenotetext""",
    "omt": "rotatebox",
    "ooomt": "parbox",
    "omomot": "multirow",
    "/t": "IEEEauthorblockA",
}
# These are layout in a formula too.
LAYOUT_IN_MATHS = {
    ".": """relax protect nobreak allowbreak displaystyle textstyle scriptstyle scriptscriptstyle !
        negthinspace negmedspace negthickspace strut mathstrut qedhere unpenalty""",
    "_": ", ; : > medspace thickspace",
    "sm_": "hspace",
    "sm": "vspace addvspace",
    "mm": "setlength addtolength",
    "m": "mspace Hy@raisedlink",
    "o": "displaybreak",
    "om": "index",
    "t": """mathop mathrel mathbin mathord mathopen mathclose mathpunct mathinner mathclap mathllap
        mathrlap llap rlap clap lefteqn shoveleft shoveright""",
    "ot": "smash",
    "mt": "hypertarget hyperlink",
}
# Environments that only arrange their text.
WRAPPERS = {
    "|": """center flushleft flushright titlepage frontmatter landscape samepage sloppypar framed
        singlespace doublespace onehalfspace widetext ruledtabular linenumbers acknowledgments
        acknowledgements acks ack icmlauthorlist leftbar fullwidth strip bibdiv anonsuppress
        graphicalabstract tabbing toappendix floatrow subfloatrow""",
    ".": "NoHyper sideways linenomath",
    "o|": "threeparttable refsection refsegment bibunit acronym",
    "m|": "spacing otherlanguage adjustbox multicols turn",
    "om|": "addmargin refcontext",
    "mm|": "adjustwidth changemargin CJK",
    "ooom|": "minipage varwidth boxedminipage",
}
# Commands that rules ask about.
RECORDED = word_set(
    """vspace addvspace setlength addtolength linespread setstretch geometry newgeometry textit emph
    underline lipsum blindtext Blindtext enlargethispage bibliographystyle hypersetup pdfinfo date
    orcid orcidlink orcidID maketitle linenumbers printbibliography hl captionsetup"""
)
LENGTHS = """parindent parskip baselineskip lineskip textwidth textheight linewidth columnwidth
    columnsep topmargin oddsidemargin evensidemargin headheight headsep footskip hoffset voffset
    hsize vsize tabcolsep arraycolsep itemsep parsep topsep partopsep leftmargin rightmargin
    labelsep labelwidth leftskip rightskip hangindent abovedisplayskip belowdisplayskip
    abovedisplayshortskip belowdisplayshortskip abovecaptionskip belowcaptionskip textfloatsep
    floatsep intextsep fboxsep fboxrule emergencystretch hfuzz vfuzz overfullrule unitlength jot
    paperwidth paperheight bibsep thinmuskip medmuskip thickmuskip"""
COUNTS = """looseness tolerance pretolerance hbadness vbadness clubpenalty widowpenalty hangafter
    hyphenpenalty exhyphenpenalty pdfoutput pdfminorversion interfootnotelinepenalty spacefactor
    interdisplaylinepenalty displaywidowpenalty brokenpenalty"""

ACCENTS = {
    **{"'": "\u0301", "`": "\u0300", "^": "\u0302", '"': "\u0308", "~": "\u0303", "=": "\u0304"},
    **{".": "\u0307", "u": "\u0306", "v": "\u030c", "H": "\u030b", "c": "\u0327", "d": "\u0323"},
    **{"b": "\u0331", "r": "\u030a", "k": "\u0328", "t": "\u0361"},
}
# The commonest symbols; pylatexenc supplies the rest.
SYMBOLS = {
    **{character: character for character in "%&#$_{}"},
    **dict.fromkeys(["ldots", "dots", "textellipsis"], "…"),
    **dict.fromkeys(["checkmark", "Checkmark", "cmark"], "✓"),
    **{name: name for name in ("LaTeX", "TeX", "BibTeX", "XeLaTeX", "LuaLaTeX")},
    **{"LaTeXe": "LaTeX2e", "S": "§", "P": "¶", "dag": "†", "ddag": "‡", "copyright": "©"},
    **{"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "i": "ı", "j": "ȷ", "aa": "å"},
    **{"AA": "Å", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "pounds": "£", "euro": "€"},
    **{"textbackslash": "\\", "textasciitilde": "~", "textasciicircum": "^", "textbar": "|"},
    **{"textless": "<", "textgreater": ">", "textunderscore": "_", "slash": "/", "pm": "±"},
    **{"textendash": "–", "textemdash": "—", "textdegree": "°", "degree": "°", "times": "×"},
    **{"textquoteleft": "‘", "textquoteright": "’", "lq": "‘", "rq": "’", "textbullet": "•"},
    **{"textquotedblleft": "“", "textquotedblright": "”", "textquotesingle": "'"},
    **{"textregistered": "®", "texttrademark": "™", "textdagger": "†", "xmark": "✗"},
    **{"today": "[date]", "sep": ",", "hyp": "-"},
}

# Names, their arguments as in xparse, and what they stand for.
MACROS = {
    "enquote textquote say": ("s o m", "``#3''"),
    "foreignquote": ("s m m", "``#3''"),
    "blockquote": ("o o m", "\\begin{quote}#3\\IfValueT{#1}{ (#1)}\\end{quote}"),
    "algref": ("m m", "\\ref{#1}.\\ref{#2}"),
    "cpagerefrange Cpagerefrange vpagerefrange": ("o m m", "\\pageref{#2} to \\pageref{#3}"),
    "labelcrefrange": ("m m", "\\labelcref{#1} to \\labelcref{#2}"),
    "rotcaption": ("o m", "\\caption{#2}"),
    "captionbox": ("s o m o o m", "\\caption{#3}#6"),
    "forloop": (
        "O{1} m m m m",
        "\\setcounter{#2}{#3}\\for@loop{#4}{#5\\addtocounter{#2}{#1}}",
    ),
    "for@loop": ("m m", "\\ifthenelse{#1}{#2\\for@loop{#1}{#2}}{}"),
    "texorpdfstring @firstoftwo": ("m m", "#1"),
    "@gobble DIFdel DIFdelFL sout st": ("m", ""),
    "empty @empty": ("", ""),
    "@gobbletwo": ("m m", ""),
    "replaced": ("o m m", "#2"),
    "IEEEPARstart": ("m m", "#1#2"),
    "lettrine": ("o m m", "#2#3"),
    "nicefrac sfrac": ("o m m", "\\TextOrMath{#2/#3}{\\frac{#2}{#3}}"),
    "IEEEtitleabstractindextext IEEEcompsoctitleabstractindextext": ("m", "#1"),
    "jelclass JEL": ("m", "\\par JEL: #1\\par"),
    "citetext": ("m", "(#1)"),
    "volcite Volcite pvolcite tvolcite fvolcite avolcite": ("o m o m", "\\cite[vol. #2]{#4}"),
    "textcquote blockcquote": ("s o o m o m", "``#6'' \\cite{#4}"),
    "citefield citename citelist": ("o o m o m", "\\cite{#3}"),
    "twocolumn": ("O{}", "#1"),
    "epigraph": ("m m", "\\begin{quote}#1\\par#2\\end{quote}"),
    "diagbox backslashbox": ("o m m", "#2 / #3"),
    "addchap": ("s o m", "\\chapter*{#3}"),
    "addsec bmhead": ("s o m", "\\section*{#3}"),
    "SetKw": ("m m", "\\expandafter\\def\\csname #1\\endcsname{#2 }"),
    "SetKwData SetKwArray": ("m m", "\\expandafter\\def\\csname #1\\endcsname{#2}"),
    "SetKwFunction": (
        "m m",
        "\\expandafter\\DeclareDocumentCommand\\csname #1\\endcsname{g}{#2\\IfValueT{##1}{(##1)}}",
    ),
    "SetKwInOut SetKwInput": (
        "m m",
        "\\expandafter\\def\\csname #1\\endcsname##1{\\newline #2: ##1\\newline}",
    ),
    "SetKwComment": (
        "m m m",
        "\\expandafter\\DeclareDocumentCommand\\csname #1\\endcsname{s o m}{ ▷ ##3\\newline}",
    ),
    "SetKwProg SetKwFor": (
        "m m m m",
        "\\expandafter\\def\\csname #1\\endcsname##1##2{\\newline #2 ##1 #3\\newline ##2\\newline}",
    ),
    "algnewcommand algrenewcommand": ("", "\\newcommand"),
    "figurename": ("", "Figure"),
    "tablename": ("", "Table"),
    "appendixname": ("", "Appendix"),
    "refname": ("", "References"),
    "abstractname": ("", "Abstract"),
    "proofname": ("", "Proof"),
    "thepart": ("", "\\Roman{part}"),
    "thesubsection": ("", "\\thesection.\\arabic{subsection}"),
    "thesubsubsection": ("", "\\thesubsection.\\arabic{subsubsection}"),
    "theparagraph": ("", "\\thesubsubsection.\\arabic{paragraph}"),
    "thesubparagraph": ("", "\\theparagraph.\\arabic{subparagraph}"),
    "theenumii": ("", "\\alph{enumii}"),
    "theenumiii": ("", "\\roman{enumiii}"),
    "theenumiv": ("", "\\Alph{enumiv}"),
    "p@enumii": ("", "\\theenumi"),
    "p@enumiii": ("", "\\theenumi(\\theenumii)"),
    "labelenumii": ("", "(\\theenumii)"),
    **{f"labelenum{level}": ("", f"\\theenum{level}.") for level in ("i", "iii", "iv")},
    **{
        f"the{counter}": ("", f"\\arabic{{{counter}}}")
        for counter in word_set("""chapter section equation figure table footnote enumi page
            algorithm theorem lstlisting""")
    },
}
