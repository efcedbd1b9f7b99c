"""Loads the output of `fangems analyze --steps`, and marks the best moves."""
import sys

import pandas as pd

steps: pd.DataFrame = pd.read_json(sys.argv[1], lines=True)
after: pd.DataFrame = pd.DataFrame(steps["next"].tolist())  # NaN where no solution is left
best: pd.DataFrame = after.eq(steps["length"] - 1, axis="index")
print(len(steps), "steps, of which", (best.sum(axis="columns") > 1).sum(), "have several best moves")
