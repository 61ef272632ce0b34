"""The commands that a patch may bring into a paper that does not use them yet."""

from referee.manuscript.latex.meanings import word_set

_LATEX_MATHS = word_set(
    """
    acute aleph alpha amalg angle approx arccos arcsin arctan arg ast asymp backslash bar beta
    Big big bigcap bigcirc bigcup Bigg bigg Biggl biggl Biggr biggr bigl Bigl bigm bigodot
    bigoplus bigotimes Bigr bigr bigsqcup bigtriangledown bigtriangleup biguplus bigvee bigwedge
    bmod bot bowtie breve bullet cap cdot cdots check chi choose circ clubsuit colon cong coprod
    cos cosh cot coth csc cup dagger dashv ddagger ddot ddots deg Delta delta det diamond
    diamondsuit dim displaystyle div dot doteq downarrow Downarrow ell emptyset epsilon equiv
    eta exists exp flat forall frac frown gamma Gamma gcd ge geq gets gg grave hat hbar
    heartsuit hom hookleftarrow hookrightarrow iff Im imath in inf infty int iota jmath kappa
    ker Lambda lambda land langle lbrace lceil le left leftarrow Leftarrow leftharpoondown
    leftharpoonup Leftrightarrow leftrightarrow leq lfloor lg lim liminf limits limsup ll ln
    lnot log Longleftarrow longleftarrow Longleftrightarrow longleftrightarrow longmapsto
    Longrightarrow longrightarrow lor mapsto mathbf mathbin mathcal mathit mathop mathrel
    mathring mathrm mathsf mathtt max mid middle min models mp mu nabla natural ne nearrow neg
    neq ni nolimits not notin nu nwarrow odot oint Omega omega ominus oplus oslash otimes over
    overbrace overleftarrow overline overrightarrow owns parallel partial perp phi Phi pi Pi pm
    pmod Pr prec preceq prime prod propto psi Psi rangle rbrace rceil Re rfloor rho right
    Rightarrow rightarrow rightharpoondown rightharpoonup rightleftharpoons scriptstyle searrow
    sec setminus sharp Sigma sigma sim simeq sin sinh smile spadesuit sqcap sqcup sqrt
    sqsubseteq sqsupseteq stackrel star subset subseteq succ succeq sum sup supset supseteq surd
    swarrow tan tanh tau textstyle theta Theta tilde times to top triangle triangleleft
    triangleright underbrace uparrow Uparrow Updownarrow updownarrow uplus upsilon Upsilon
    varepsilon varphi varpi varrho varsigma vartheta vdash vec vee Vert vert wedge widehat
    widetilde wp wr Xi xi zeta
    """
)
_AMS_SYMBOLS = word_set(
    """
    approxeq backepsilon backprime backsim backsimeq barwedge Bbbk because beth between bigstar
    blacklozenge blacksquare blacktriangle blacktriangledown blacktriangleleft
    blacktriangleright boxdot boxminus boxplus boxtimes Bumpeq bumpeq Cap centerdot circeq
    circlearrowleft circlearrowright circledast circledcirc circleddash circledS complement Cup
    curlyeqprec curlyeqsucc curlyvee curlywedge curvearrowleft curvearrowright daleth
    DeclareMathDelimiter diagdown diagup digamma divideontimes doteqdot dotplus doublebarwedge
    downdownarrows downharpoonleft downharpoonright eqcirc eqsim eqslantgtr eqslantless eth
    fallingdotseq Finv Game geqq geqslant ggg gimel gnapprox gneq gneqq gnsim gtrapprox gtrdot
    gtreqless gtreqqless gtrless gtrsim gvertneqq hslash intercal leftarrowtail leftleftarrows
    leftrightarrows leftrightharpoons leftrightsquigarrow leftthreetimes leqq leqslant
    lessapprox lessdot lesseqgtr lesseqqgtr lessgtr lesssim lhd llcorner Lleftarrow lll lnapprox
    lneq lneqq lnsim looparrowleft looparrowright lozenge lrcorner Lsh ltimes lvertneqq mathbb
    mathfrak measuredangle mho multimap ncong nexists ngeq ngeqq ngeqslant ngtr nLeftarrow
    nleftarrow nLeftrightarrow nleftrightarrow nleq nleqq nleqslant nless nmid nparallel nprec
    npreceq nRightarrow nrightarrow nshortmid nshortparallel nsim nsubseteq nsubseteqq nsucc
    nsucceq nsupseteq nsupseteqq ntriangleleft ntrianglelefteq ntriangleright ntrianglerighteq
    nVdash nVDash nvDash nvdash pitchfork precapprox preccurlyeq precnapprox precneqq precnsim
    precsim rhd rightarrowtail rightleftarrows rightrightarrows rightsquigarrow rightthreetimes
    risingdotseq Rrightarrow Rsh rtimes shortmid shortparallel smallfrown smallsetminus
    smallsmile sphericalangle sqsubset sqsupset square Subset subseteqq subsetneq subsetneqq
    succapprox succcurlyeq succnapprox succneqq succnsim succsim Supset supseteqq supsetneq
    supsetneqq therefore thickapprox thicksim triangledown trianglelefteq triangleq
    trianglerighteq twoheadleftarrow twoheadrightarrow ulcorner unlhd unrhd upharpoonleft
    upharpoonright upuparrows urcorner varkappa varnothing varpropto varsubsetneq varsubsetneqq
    varsupsetneq varsupsetneqq vartriangle vartriangleleft vartriangleright Vdash vDash veebar
    Vvdash
    """
)
_AMS_MATHS = word_set(
    """
    binom boldsymbol dfrac iint iiint impliedby implies lvert lVert mod operatorname overset
    rvert rVert substack tfrac underset xleftarrow xrightarrow
    """
)
MATHS_ONLY = _LATEX_MATHS | _AMS_SYMBOLS | _AMS_MATHS
LATEX = _LATEX_MATHS | word_set(
    """
    AA aa AE ae appendix b begin bf bigskip c caption centering cite clearpage cline copyright d
    dag ddag def dots em emph end ensuremath footnote footnotesize H hbox hfill hline hspace i
    input it item j k L l label LaTeX ldots linebreak linewidth mbox medskip multicolumn
    newcommand newline newpage noindent nonumber O o OE oe P pageref par paragraph phantom
    pounds protect qquad quad r ref renewcommand rm S section small smallskip ss subsection
    subsubsection TeX textasciitilde textbackslash textbf textdegree textemdash textendash
    textit textmu textnormal textrm textsc textsf textsubscript textsuperscript texttimes texttt
    textup textwidth u underline usepackage v vdots verb vspace
    """
)
# The first name is the package's; the others are packages and classes that load it.
PACKAGES = {
    ("amsmath", "mathtools", "amsart", "amsbook", "acmart"): _AMS_MATHS
    | word_set("DeclareMathOperator eqref notag tag text"),
    ("amssymb", "unicode-math", "newtxmath", "acmart"): _AMS_SYMBOLS - {"mathbb", "mathfrak"},
    ("amsfonts", "amssymb", "amsart", "amsbook", "acmart"): word_set("checkmark mathbb mathfrak"),
    ("bm",): word_set("bm"),
    ("booktabs", "acmart"): word_set("bottomrule cmidrule midrule toprule"),
    ("cleveref",): word_set("Cref cref"),
    ("hyperref", "acmart"): word_set("autoref href"),
    ("natbib", "acmart"): word_set("citealp citep citet"),
    ("siunitx",): word_set("num SI si"),
    ("url", "hyperref", "acmart"): word_set("url"),
}
