package filename_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/filename"
)

func TestAnyTextBecomesTheNameOfAPlainFile(t *testing.T) {
	for text, want := range map[string]string{
		"Rechnung März 12.pdf": "Rechnung März 12.pdf", "../../a.csv": "__.._a.csv", `C:\a.csv`: "C__a.csv", ".bashrc": "_bashrc",
		"..": "_", "": "download", "con.txt": "_con.txt", "a\nb.txt. ": "a_b.txt", "a\u202Efdp.exe": "a_fdp.exe",
		strings.Repeat("é", 300) + ".csv": strings.Repeat("é", 98) + ".csv",
	} {
		assert.Equal(t, want, filename.Safe(text), text)
	}
}

func TestCopiesUnderOneNameLoseNothingAndLeaveNoTwin(t *testing.T) {
	from, folder := t.TempDir(), t.TempDir()
	outside := filepath.Join(from, "outside")
	require.NoError(t, os.Symlink(outside, filepath.Join(folder, "a.csv")))
	const count = 8
	var copying sync.WaitGroup
	for i := range 2 * count {
		source, content := filepath.Join(from, fmt.Sprint(i)), fmt.Sprint(i%count)
		require.NoError(t, os.WriteFile(source, []byte(content), 0o600))
		copying.Go(func() {
			path, err := filename.Copy(source, folder, "a.csv")
			assert.NoError(t, err)
			copied, _ := os.ReadFile(path)
			assert.Equal(t, content, string(copied))
		})
	}
	copying.Wait()
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, entries, count+1)
	assert.NoFileExists(t, outside)
}
