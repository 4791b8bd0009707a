package persona

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

//go:embed devices.tsv
var devices string

// Phone is the device that stands for any.
const Phone = "Pixel 10"

// Device is a row of Playwright's table of devices, spelled as the flags that it stands for.
type Device struct{ Viewport, Screen, Scale, Mobile, Touch, UserAgent string }

// DeviceNamed finds a device by its name, in any letter case.
func DeviceNamed(name string) (Device, error) {
	var names []string
	for line := range strings.Lines(devices) {
		row := strings.Split(strings.TrimSpace(line), "\t")
		if line[0] == '#' {
			continue
		}
		if strings.EqualFold(row[0], strings.TrimSpace(name)) {
			return Device{row[1], row[2], row[3], row[4], row[5], row[6]}, nil
		}
		names = append(names, row[0])
	}
	distance := func(known string) int {
		return levenshtein.ComputeDistance(strings.ToLower(known), fmt.Sprintf("%.40s", strings.ToLower(name)))
	}
	slices.SortStableFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	return Device{}, fmt.Errorf("there is no device %.80q; the nearest are %s", name, strings.Join(names[:5], ", "))
}
