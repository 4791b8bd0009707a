//go:build !windows

package managed

func readRegistry(string) Policies { return nil }
