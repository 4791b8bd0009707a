package mask

import (
	"strings"
	"testing"
)

func TestAValueIsMaskedWhereverTheStreamIsCut(t *testing.T) {
	masker := New([]Rule{{"open sesame", "<secret>"}, {"hunter2", "<short>"}, {"hunter2hunter3", "<long>"}})
	const values = "open%20sesame open sesame hunter2hunter3"
	for shift := 0; shift <= len(values); shift += 5 {
		before, after := strings.Repeat("x", 8*overlap-shift), strings.Repeat("y", shift)
		var got strings.Builder
		err := Copy(&got, strings.NewReader(before+values+after), masker.Apply)
		if err != nil || got.String() != before+"<secret> <secret> <long>"+after {
			t.Errorf("cut after %q: got %q, %v", values[:shift], strings.Trim(got.String(), "xy"), err)
		}
	}
}
