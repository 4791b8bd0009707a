package files

import (
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	sensitiveFolders = []string{
		".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".git", ".password-store", ".mozilla", "keychains", "keyrings",
		".config/gcloud", ".config/gh", ".config/google-chrome", ".config/chromium", ".config/microsoft-edge",
		"bravesoftware", "google/chrome", "microsoft/edge", "firefox/profiles",
	}
	sensitiveNames = []string{
		".env", ".env.*", ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials", ".htpasswd",
		"credentials", "credentials.*", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519",
		"*.pem", "*.key", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx",
		"login data", "cookies", "cookies.sqlite", "logins.json", "key4.db",
	}
	privateKey = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY`)
)

func sensitiveError(name string) error {
	return fmt.Errorf("%q is refused as sensitive: it looks like a key, a credential or part of a browser profile; "+
		"ask the user to handle it", name)
}

func isSensitive(file string) bool {
	return hasSensitiveName(file) || inBrowserProfile(file) ||
		slices.ContainsFunc(sensitiveFolders, func(folder string) bool { return strings.Contains(fold(file), "/"+folder+"/") })
}

func hasSensitiveName(file string) bool {
	return slices.ContainsFunc(sensitiveNames, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(fold(file)))
		return matched
	})
}

// inBrowserProfile recognises a user data folder wherever it is, by the file at its top.
func inBrowserProfile(file string) bool {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "Local State")); err == nil {
			return true
		}
	}
	return false
}

func holdsPrivateKey(file string) bool {
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 4096))
	return privateKey.Match(head)
}
