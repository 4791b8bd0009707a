package rows

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestOverlappingViewsGiveEachRowOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", ""}), 1, 80).Draw(t, "texts")
		numbered := rapid.Bool().Draw(t, "numbered")
		var merger Merger
		var got []string
		for len(got) < len(texts) {
			from := rapid.IntRange(max(0, len(got)-12), max(0, len(got)-1)).Draw(t, "from")
			to := rapid.IntRange(len(got)+1, min(len(texts), len(got)+12)).Draw(t, "to")
			drift := rapid.Float64Range(-5, 5).Draw(t, "drift")
			var view []Row
			for i := from; i < to; i++ {
				row := Row{Cells: []Cell{{Text: texts[i]}}, Top: float64(30*i) + drift}
				if numbered {
					row.Index = i + 1
				}
				if i > len(got) && rapid.Bool().Draw(t, "pending") {
					row.Cells, row.Pending = nil, true
				}
				view = append(view, row)
			}
			fresh, missed := merger.Add(view)
			if len(fresh) == 0 || missed > 0 || merger.HasNews(view) {
				t.Fatalf("%d fresh, %d missed", len(fresh), missed)
			}
			for _, row := range fresh {
				got = append(got, row.Cells[0].Text)
			}
		}
		if !slices.Equal(got, texts) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestSheetsReadBackMaskedAndInert(t *testing.T) {
	mask := strings.NewReplacer(`a"a`, "*").Replace
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringOf(rapid.SampledFrom([]rune("a\",\n=@ é<"))), 1, 9).Draw(t, "values")
		fill := func() *Sheet {
			s := &Sheet{Redact: mask, Spool: &bytes.Buffer{}}
			for _, value := range values {
				if err := s.Add(Row{Cells: []Cell{{Column: "v", Text: value}}}); err != nil {
					t.Fatal(err)
				}
			}
			return s
		}
		var asCSV, asJSON bytes.Buffer
		var objects []map[string]string
		err := errors.Join(fill().WriteCSV(&asCSV), fill().WriteJSON(&asJSON), json.Unmarshal(asJSON.Bytes(), &objects))
		records, unread := csv.NewReader(&asCSV).ReadAll()
		if err != nil || unread != nil || len(records) != len(values)+1 {
			t.Fatal(err, unread, records)
		}
		for i, value := range values {
			cell := records[i+1][0]
			if objects[i]["v"] != mask(value) || strings.TrimPrefix(cell, "'") != mask(value) || strings.IndexAny(cell, "=@") == 0 {
				t.Fatalf("%q became %q and %q", value, cell, objects[i])
			}
		}
	})
}
