package report

import (
	"embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"io/fs"
	"path"
	"strings"
)

//go:embed web/page.html
var pageTemplate string

//go:embed web/style.css
var pageStyle string

//go:embed web/*.js
var pageScripts embed.FS

// WriteHTML writes a page as one file that needs nothing else. The users' names are in its title
// and in its data, and the scripts show them only as text.
func WriteHTML(w io.Writer, page *Page) error {
	data, err := json.Marshal(page.data()) // which escapes "<", so that no name can end the element
	if err != nil {
		return err
	}
	imports, err := importMap()
	if err != nil {
		return err
	}
	_, err = strings.NewReplacer(
		"{{title}}", escaped(page.Scene.Title), "/*{{style}}*/", pageStyle, `"{{modules}}"`, string(imports), `"{{data}}"`, string(data),
	).WriteString(w, pageTemplate)
	return err
}

// importMap offers each script NAME.js, unchanged, as the module "#NAME".
func importMap() ([]byte, error) {
	files, err := fs.Glob(pageScripts, "web/*.js")
	if err != nil {
		return nil, err
	}
	modules := map[string]string{}
	for _, file := range files {
		script, err := pageScripts.ReadFile(file)
		if err != nil {
			return nil, err
		}
		name := "#" + strings.TrimSuffix(path.Base(file), ".js")
		modules[name] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(script)
	}
	return json.Marshal(modules)
}
