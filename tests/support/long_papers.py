"""A paper that is long enough to be stored once, with characters outside ASCII throughout."""

from flawline.papers.demonstration import PAPERS, load_paper

LAST_WORDS = "Here ends the discussion"


def long_paper():
    remarks = "".join(
        f'Remark {n} notes that Gödel\'s "α" differs from 𝛽 in run {n * n % 977}, as \\\\n did.\n\n' for n in range(700)
    )
    text = load_paper(PAPERS["eval"][0]).text
    return text.replace("\\end{document}", f"\\section{{Discussion}}\n{remarks}{LAST_WORDS}.\n\\end{{document}}")
