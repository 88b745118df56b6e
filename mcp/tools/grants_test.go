//go:build unix

package tools_test

import (
	"os"
	"testing"

	"patchbay/mcp/tools"
)

func TestATemporaryFolderIsTrustableOnlyIfOthersCannotWriteToIt(t *testing.T) {
	folder, home := t.TempDir(), t.TempDir()
	for mode, want := range map[os.FileMode]bool{0o700: true, 0o755: true, 0o775: false, 0o757: false} {
		if err := os.Chmod(folder, mode); err != nil {
			t.Fatal(err)
		}
		if err := tools.Trustable(folder, home); (err == nil) != want {
			t.Errorf("mode %o: %v", mode, err)
		}
	}
}
