package excerpt

import (
	"strings"
	"testing"
)

func TestAMatchComesWithItsRowOrSaysThatThereIsMore(t *testing.T) {
	for cells, whole := range map[int]bool{10: true, 100: false} {
		row := "  - row [ref=e2]:\n    - cell \"Quince\"\n" + strings.Repeat("    - cell\n", cells) + "    - button \"Delete\"\n"
		got := Around(strings.Split("- table:\n"+row+"  - row:\n    - cell \"Pear\"", "\n"), []int{2}, 1)
		if strings.Contains(got, "Delete") != whole || strings.Contains(got, "[ref=e2]: …") == whole || strings.Contains(got, "Pear") {
			t.Errorf("a row of %d cells gave\n%s", cells, got)
		}
	}
}
