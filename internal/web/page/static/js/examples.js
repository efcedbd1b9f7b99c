// Boards to try: from the problem's published tests, and examples/hardest/8x8.in.

/** @type {{name: string, rows: string[], limit?: string}[]} */
export const examples = [
  {
    name: "Three colours",
    rows: [
      "#############",
      "# 2   2@ #  #",
      "#2 3@ 1 @@ 2#",
      "# 2    @2   #",
      "#3 2 @ #  3 #",
      "##    2#   2#",
      "#3        1 #",
      "##   #    3 #",
      "#  #   1@# 1#",
      "# 3#2  31 @##",
      "#############",
    ],
  },
  {
    name: "The first sample",
    rows: ["########", "##   1##", "##  2  #", "#  1  ##", "##2   ##", "#   1@##", "###   ##", "#### ###", "########"],
  },
  {
    name: "A cascade",
    rows: ["########", "#212121#", "#      #", "# # # ##", "# #    #", "#     ##", "########"],
  },
  {
    name: "Nineteen moves",
    rows: ["############", "#3 @@ 2 1 3#", "# 3 1#@ #  #", "#      # 2 #", "############"],
  },
  {
    name: "The hardest 8 × 8",
    rows: ["########", "###3@ ##", "#@1 213#", "# 3 @@@#", "#@  3 2#", "#1  2 @#", "#3 3 23#", "########"],
    limit: "0",
  },
];
