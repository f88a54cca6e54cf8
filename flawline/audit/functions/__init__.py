"""Tasks that ask for one Python function, as those of HumanEval and MBPP do."""
