package web

import (
	"net/http"

	"github.com/fangems/fangems/engine"
)

// knowledge is what the memo holds for a key. A key stands for all rotations
// and reflections of a board, so it has eight answers and not one.
type knowledge struct {
	Key      string   `json:"key"`
	Status   string   `json:"status"`
	Length   *int     `json:"length,omitempty"`
	Moves    []string `json:"moves,omitempty"`
	MaxMoves int      `json:"max_moves,omitempty"`
}

func (s *Server) memoEntry(x *exchange, _ *query) error {
	key, err := engine.ParseKey(x.request.PathValue("key"))
	if err != nil {
		return problemf(http.StatusBadRequest, "%v", err)
	}
	if s.backend.Memo() == nil {
		return problemf(http.StatusNotFound, "this server has no memo")
	}
	results, err := s.backend.Memo().Lookup(x.request.Context(), []engine.Key{key})
	if err != nil {
		return err
	}
	result := results[0]
	reply := knowledge{Key: key.String(), Status: result.Outcome.String()}
	switch result.Outcome {
	case engine.Unknown:
		return problemf(http.StatusNotFound, "the memo knows nothing of %v", key)
	case engine.Solved:
		reply.Length = &result.Depth
		reply.Moves = result.Moves[:]
	case engine.BeyondLimit:
		reply.MaxMoves = result.Depth
	}
	return x.replyJSON(http.StatusOK, reply)
}
