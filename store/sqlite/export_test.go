package sqlite

// Resize lets a small memo behave as a large one.
func (m *Memo) Resize(smallFile int64, fullBucket int) {
	m.sizing = sizing{smallFile: smallFile, fullBucket: func(int64) int { return fullBucket }}
}
