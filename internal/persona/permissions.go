package persona

import (
	"fmt"
	"slices"
	"strings"
)

const permissionNames = "accelerometer ambient-light-sensor background-sync camera clipboard-read clipboard-write geolocation " +
	"gyroscope local-fonts local-network-access magnetometer microphone midi midi-sysex notifications payment-handler " +
	"screen-wake-lock storage-access"

// Permission is a descriptor of the web's Permissions API.
type Permission struct {
	Name  string `json:"name"`
	Sysex bool   `json:"sysex,omitzero"`
}

// Permissions reads Playwright's names for permissions.
func Permissions(names []string) (permissions []Permission, err error) {
	for _, name := range names {
		if name = strings.ToLower(name); !slices.Contains(strings.Fields(permissionNames), name) {
			return nil, fmt.Errorf("there is no permission %q; choose from %s", name, strings.ReplaceAll(permissionNames, " ", ", "))
		}
		name, sysex := strings.CutSuffix(name, "-sysex")
		permissions = append(permissions, Permission{name, sysex})
	}
	return permissions, nil
}
