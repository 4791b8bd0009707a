package install

import (
	"os"
	"path/filepath"
	"runtime"
)

// Browser is a browser that the native host can be registered with.
type Browser struct {
	Name string
	// DataDir is its user data folder, which exists once it has run.
	DataDir string
	// RegistryKey is where it looks for hosts on Windows, below HKEY_CURRENT_USER.
	RegistryKey string
}

// Browsers lists the supported browsers of this system, installed or not.
func Browsers() []Browser {
	base, _ := os.UserConfigDir()
	if runtime.GOOS == "windows" {
		base = os.Getenv("LOCALAPPDATA")
	}
	return browsersOn(runtime.GOOS, base)
}

func browsersOn(system, base string) (browsers []Browser) {
	for _, b := range []struct{ name, linux, darwin, windows string }{
		{"Chrome", "google-chrome", "Google/Chrome", `Google\Chrome`},
		{"Edge", "microsoft-edge", "Microsoft Edge", `Microsoft\Edge`},
		{"Brave", "BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser", `BraveSoftware\Brave-Browser`},
		{"Chromium", "chromium", "Chromium", "Chromium"},
	} {
		switch system {
		case "windows":
			key := `Software\` + b.windows + `\NativeMessagingHosts`
			browsers = append(browsers, Browser{b.name, filepath.Join(base, b.windows, "User Data"), key})
		case "darwin":
			browsers = append(browsers, Browser{Name: b.name, DataDir: filepath.Join(base, b.darwin)})
		default:
			browsers = append(browsers, Browser{Name: b.name, DataDir: filepath.Join(base, b.linux)})
		}
	}
	return browsers
}

// targets picks the browsers to register with: those that have run, or all of them if none has.
// Brave reads Chrome's registrations on macOS and Windows, so Chrome's is written along with its own.
func targets(known []Browser) (found []Browser) {
	ran := func(b Browser) bool { _, err := os.Stat(b.DataDir); return err == nil }
	for _, b := range known {
		if ran(b) || b.Name == "Chrome" && runtime.GOOS != "linux" {
			found = append(found, b)
		}
	}
	if len(found) == 0 {
		return known
	}
	return found
}
