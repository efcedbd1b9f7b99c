package generate

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/wire"
)

const (
	// noAnswer is the length of every -1, since which of them are proved is no part of the order.
	noAnswer = math.MaxInt
	// heldPerLength is how many boards of one length wait in memory. Those before them are in a file.
	heldPerLength = 512
)

// A sortedSet holds boards by the length of their answers. The zero value is empty.
type sortedSet struct {
	byLength map[int]*lengthGroup
	file     *os.File // nil until it is needed
	size     int64
}

type lengthGroup struct {
	stored []extent
	held   []wire.Answer
}

// An extent is some bytes of the file.
type extent struct{ start, size int64 }

func (s *sortedSet) add(board wire.Answer) error {
	length := len(board.Moves)
	if board.Status != corpus.Solved {
		length = noAnswer
	}
	if s.byLength == nil {
		s.byLength = map[int]*lengthGroup{}
	}
	if s.byLength[length] == nil {
		s.byLength[length] = new(lengthGroup)
	}
	group := s.byLength[length]
	group.held = append(group.held, board)
	if len(group.held) < heldPerLength {
		return nil
	}
	if err := s.store(group); err != nil {
		return fmt.Errorf("--sort keeps the boards in a temporary file: %w", err)
	}
	return nil
}

func (s *sortedSet) store(group *lengthGroup) (err error) {
	if s.file == nil {
		s.file, err = os.CreateTemp("", "fangems-sort-")
		if err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // where that works on an open file, not even a kill leaves it behind
	}
	size, err := s.file.WriteAt(wire.EncodeAnswers(group.held), s.size)
	if err != nil {
		return err
	}
	group.stored = append(group.stored, extent{s.size, int64(size)})
	group.held = group.held[:0]
	s.size += int64(size)
	return nil
}

// each passes on the boards, shortest first. Those of one length keep their order.
func (s *sortedSet) each(write func(wire.Answer) error) error {
	writeAll := func(boards []wire.Answer) error {
		for _, board := range boards {
			if err := write(board); err != nil {
				return err
			}
		}
		return nil
	}
	for _, length := range slices.Sorted(maps.Keys(s.byLength)) {
		group := s.byLength[length]
		for _, stored := range group.stored {
			boards, err := s.read(stored)
			if err != nil {
				return fmt.Errorf("read back the sorted boards: %w", err)
			}
			if err := writeAll(boards); err != nil {
				return err
			}
		}
		if err := writeAll(group.held); err != nil {
			return err
		}
	}
	return nil
}

func (s *sortedSet) read(stored extent) ([]wire.Answer, error) {
	data := make([]byte, stored.size)
	if _, err := s.file.ReadAt(data, stored.start); err != nil {
		return nil, err
	}
	return wire.DecodeAnswers(data)
}

// close drops the file, of which nothing more is needed.
func (s *sortedSet) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
