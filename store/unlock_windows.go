package store

import "os"

// unlock has nothing to do here, where a lock goes with its handle.
func unlock(*os.File) {}
