package doctest

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/internal/testenv"
)

// files returns the text of the repository's files with an extension, by path.
func files(t *testing.T, extension string) map[string]string {
	t.Helper()
	root, texts := os.DirFS(testenv.Root()), map[string]string{}
	require.NoError(t, fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != extension {
			return err
		}
		text, err := fs.ReadFile(root, name)
		texts[name] = strings.ReplaceAll(string(text), "\r\n", "\n")
		return err
	}))
	require.NotEmpty(t, texts)
	return texts
}

// squeezed drops blank lines and evens out the space within the others.
func squeezed(code string) string {
	var lines strings.Builder
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			lines.WriteString("\n" + strings.Join(words, " "))
		}
	}
	return lines.String()
}

// A block fenced as "go outside" needs a module that go.mod does not have, and is left out.
var goBlock = regexp.MustCompile("(?ms)^ *```go\n(.*?)^ *```")

func TestGoCodeIsTakenFromCompiledFiles(t *testing.T) {
	var sources []string
	for _, text := range files(t, ".go") {
		sources = append(sources, squeezed(text))
	}
	for name, text := range files(t, ".md") {
		for _, block := range goBlock.FindAllStringSubmatch(text, -1) {
			excerpts := strings.Split(squeezed(block[1]), "\n// ...")
			found := slices.ContainsFunc(sources, func(source string) (found bool) {
				for _, excerpt := range excerpts {
					if _, source, found = strings.Cut(source, excerpt); !found {
						break
					}
				}
				return found
			})
			assert.True(t, found, "%s has code that no Go file has:\n%s", name, block[1])
		}
	}
}

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\d _-]`)
	code        = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
)

func anchors(page string) (all []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		all = append(all, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return all
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := files(t, ".md")
	for name, text := range pages {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			target := name
			if match[1] != "" {
				target = path.Join(path.Dir(name), match[1])
			}
			_, err := fs.Stat(os.DirFS(testenv.Root()), target)
			if assert.NoError(t, err, name) && match[2] != "" {
				assert.Contains(t, anchors(pages[target]), match[2], name)
			}
		}
	}
}
