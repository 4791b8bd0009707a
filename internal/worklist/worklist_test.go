package worklist

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var names = []string{"firstName", "note"}

func listOf(t *testing.T, text string) (*List, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path, names, names[:1])
}

func TestFilesAsSpreadsheetsSaveThem(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("firstName\tnote\r\nZoë\t1,5\r\n")
	for text, want := range map[string]string{
		"firstName,note\nZoë,\"1,5\"":                            "2 Zoë|1,5",
		"\ufeffFIRST NAME;Note;;\r\n;;;\r\n\r\nZoë;1,5;;\r\n;;;": "4 Zoë|1,5",
		"sep=;\nnote;first_name\n1,5;Zoë\n":                      "2 Zoë|1,5",
		"Guests, March\n\nFirst name;Note\nZoë;1,5\n":            "4 Zoë|1,5",
		"firstName, note\nZoë, \"1,5\"\n":                        "2 Zoë|1,5",
		"firstName,note\rZoë,\" a\r\"\"b\"\"\"\rBo\r":            "2 Zoë| a\n\"b\"3 Bo|",
		"firstName,note\nZoë,a;b;c\nfirstName,note\nBo,=1+1\n":   "2 Zoë|a;b;c4 Bo|=1+1",
		"firstName\nLee, Ann\n":                                  "2 Lee, Ann|<nil>",
		wide:                                                     "2 Zoë|1,5",
		"name,note\nZoë,a\n":                                     `no column for "firstName", which the flow needs`,
		"firstName,note\nZoë,1,5\n":                              "row 2: it has 3 cells",
		"firstName,note\nZoë,\"open\nBo,b\n":                     "line 2",
		"firstName,First name\nZoë,Bo\n":                         "two columns",
		"firstName,note\nZo\xeb,a\n":                             "line 2: the text is not UTF-8",
		"firstName,note\n,\n":                                    "no rows",
		"\n":                                                     "is empty",
		"firstName\n" + strings.Repeat("Bo\n", MaxRows+1):        "over the limit",
	} {
		list, err := listOf(t, text)
		if err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%.80q: got %v, want %q", text, err, want)
			}
			continue
		}
		var got strings.Builder
		for _, row := range list.Rows {
			fmt.Fprintf(&got, "%d %v|%v", row.Number, row.Args["firstName"], row.Args["note"])
		}
		if got.String() != want {
			t.Errorf("%.80q: got %q, want %q", text, got.String(), want)
		}
	}
}

func TestResultsFollowTheRowsAndNotTheirPlaces(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.csv")
	list, _ := listOf(t, "firstName,row\nAnn,1\nAnn,1\nBo,2\nCy,3\n")
	results, err := OpenResults(path, list)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := OpenResults(path, list); !strings.Contains(fmt.Sprint(err), "another run") {
		t.Errorf("a second run got %v", err)
	}
	for i, result := range map[int]Result{0: {Outcome: Done, Value: "=cmd()"}, 2: {Outcome: Unknown}, 3: {Outcome: Failed, Error: "a,\n\"b"}} {
		if err := results.Set(list.Rows[i], result); err != nil {
			t.Fatal(err)
		}
	}
	results.Close()
	if text, _ := os.ReadFile(path); !strings.Contains(string(text), "2,done,'=cmd(),") {
		t.Errorf("the file holds %s", text)
	}
	for text, want := range map[string]string{
		"ROW;First name\n9;Di\n3;Cy\n2;Bo\n1;Ann\n1;Ann\n": ",failed,unknown,done,,",
		"firstName,row\nAnn,1\nBo,2\nCyd,3\n":              "done,unknown,,",
		"firstName,row\nAnn,01\nBo,2\n":                    "row 2 of",
	} {
		list, _ := listOf(t, text)
		results, err := OpenResults(path, list)
		got := ""
		if err != nil {
			got = err.Error()[:len(want)]
		} else {
			for _, row := range list.Rows {
				got += string(results.Of(row).Outcome) + ","
			}
			results.Close()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if _, err := OpenResults(list.Path, list); !strings.Contains(fmt.Sprint(err), "not a results file") {
		t.Errorf("the list was taken for its results: %v", err)
	}
}
