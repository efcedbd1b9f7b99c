package sqlite

// Resize lets a small memo behave as a large one.
func (m *Memo) Resize(smallFile int64, fullShelf int) {
	m.sizing = sizing{smallFile: smallFile, fullShelf: func(int64) int { return fullShelf }}
}
