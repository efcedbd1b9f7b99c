package batch_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func TestStoredSettingsKeepTheirMeaning(t *testing.T) {
	const stored = `{"output":{"Format":"csv","Fields":["id"],"Records":1},"max_positions":7,"set":{"shape":{
		"height":{"min":5,"max":6},"width":{"min":7,"max":8},"walls":{"min":0,"max":0},"gems":{"min":2,"max":4},"colours":{"min":1,"max":2},
		"flyers":{"min":1,"max":1},"cascade":{"min":1,"max":3},"templates":[["####","#  #","####"]]},
		"seed":18446744073709551615,"count":3,"moves":{"min":2,"max":9},"per_length":4,"strict_moves":18,
		"unique":true,"minimal":true,"unsolvable":true,"effort":5,"sort":true,"attempts":6,"answers":true,"max_moves":20}}`
	span := func(least, most int) *generate.Range { return &generate.Range{Min: least, Max: most} }
	want := batch.Settings{
		Output: corpus.WriteOptions{Format: corpus.CSV, Fields: []corpus.Field{corpus.FieldID}, Records: corpus.AnalysisRecords}, MaxPositions: 7,
		Set: &generate.Request{
			Shape: generate.Shape{
				Height: *span(5, 6), Width: *span(7, 8), Walls: span(0, 0), Gems: span(2, 4), Colours: span(1, 2),
				Flyers: span(1, 1), Cascade: span(1, 3), Templates: generate.Templates{boardtest.Must("####", "#  #", "####")},
			},
			Seed: 1<<64 - 1, Count: 3, Moves: span(2, 9), PerLength: 4, StrictMoves: 18,
			Unique: true, Minimal: true, Unsolvable: true, Effort: 5, Sort: true, Attempts: 6, Answers: true, MaxMoves: 20,
		},
	}
	var got batch.Settings
	if err := json.Unmarshal([]byte(stored), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v", got.Set, err)
	}
}
