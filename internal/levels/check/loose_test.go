package check

import "testing"

func TestReadLoosely(t *testing.T) {
	t.Parallel()
	for want, texts := range map[string][]string{
		"DL": {
			"dl", "D L", "D,L", "d-l", "D -> L", "D→L", "D => L", "down, left", "DownLeft", "Down, then left.", "**DL**", "`DL`",
			`["D", "L"]`, "Case #12: down left", "case\u00a03: D;L", "**Case #1:** DL", "```text\nDL\n```",

			"↓←", "⬇️ ⬅️", "1. Down\n2. Left", "1) D 2) L", "Step 1: down\nStep 2: left", "- down\n- left",

			"Answer: DL", "I tried U.\n\n**Final Answer:** D, L\n\nRight?\n", "Answer: UU\nNo, wait.\nAnswer: DL",
			"So the answer is DL.", "The answer is: down, left. That clears it.", "The answer is DL, which clears it.",
			"Answer: DL (2 moves)", "Answer: DL\nThat clears it.", "Answer:\n```\nD\nL\n```\nDone.", "Answer: ↓ ←",
			"Answer:\n1. Down\n\n2. Left\n\nDone.", "Answer: DL\n1. D drops the gem.",
			"Answer: DL. I checked that the answer is correct.", "Answer: DL\nSo the answer is right.",
			`First \boxed{U}, then $\boxed{\text{DL}}$.`, `The answer is \boxed{D \to L}`, `\boxed{\downarrow \leftarrow}`,
			"<think>Answer: U</think>\n<answer>\nDL\n</answer>", `<answer>{"moves": "DL"}</answer>`,
			"Here:\n```json\n{\"why\": \"easy\", \"moves\": [\"D\", \"L\"]}\n```", `{'moves': 'DL'}`,
		},
		"DRUL": {"drul", "DOWN RIGHT UP LEFT", "↓→↑←", "↓ → ↑ ←"},
		"R":    {"The answer is right.", "→"},
		"-1":   {"-1", "Case #2: -1", "−1", "`-1`", "-1.0", "Answer: -1", "The answer is -1. No move helps.", `\boxed{-1}`, `So {"moves": -1}`},
		"":     {"Case #4:", "[]"},
		"?": {
			"1", "-12", "D2", "DX", "go down", "no solution", "---", "then", "D ← L", "DL or -1", "upl", "Case #1: ?",
			"I would go down and then left.", "1. Down\n3. Left", "Answer: DL or DR", "The answer is not DL.",
			"Answer: DL\nAnswer: I do not know", "Answer:\n1. Down\n2. Left\n3. Go up", "<answer>DL", "Answer:",
		},
	} {
		for _, text := range texts {
			if got, _, ok := readLoosely(text); ok != (want != "?") || ok && got != want {
				t.Errorf("%q: got %q, %t; want %q", text, got, ok, want)
			}
		}
	}
}

func FuzzReadLoosely(f *testing.F) {
	f.Add("Case #1: 1. down → 2. left\nThe answer is \\boxed{-1}")
	f.Fuzz(func(t *testing.T, text string) {
		if answer, _, ok := readLoosely(text); ok && answer != "" && !isPlain(answer) {
			t.Errorf("read as %q", answer)
		}
	})
}
