package browsertest_test

import (
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/internal/browsertest"
)

func TestScreenshotGoesToTheNamedFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	t.Setenv("VITRINE_SCREENSHOTS", dir)
	browsertest.Screenshot(browsertest.Start(t), t, "blank")

	file, err := os.Open(filepath.Join(dir, "blank.png"))
	require.NoError(t, err)
	defer file.Close()
	image, err := png.DecodeConfig(file)
	require.NoError(t, err)
	require.Equal(t, 1280, image.Width)
}
