package managed

import (
	"maps"
	"slices"

	"golang.org/x/sys/windows/registry"
)

// readRegistry lets the machine's policies win over the user's.
func readRegistry(vendor string) Policies {
	all := Policies{}
	for _, root := range []registry.Key{registry.CURRENT_USER, registry.LOCAL_MACHINE} {
		maps.Copy(all, readKey(root, `Software\Policies\`+vendor))
	}
	return all
}

func readKey(parent registry.Key, path string) map[string]any {
	key, err := registry.OpenKey(parent, path, registry.READ)
	if err != nil {
		return nil
	}
	defer key.Close()
	values := map[string]any{}
	names, _ := key.ReadValueNames(0)
	for _, name := range names {
		if number, _, err := key.GetIntegerValue(name); err == nil {
			values[name] = float64(number)
		} else if text, _, err := key.GetStringValue(name); err == nil {
			values[name] = text
		}
	}
	names, _ = key.ReadSubKeyNames(0)
	for _, name := range names {
		below := readKey(key, name)
		if values[name] = below; below["1"] != nil { // A list is a key whose values are numbered.
			values[name] = slices.Collect(maps.Values(below))
		}
	}
	return values
}
