package report

import (
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
)

//go:embed web/*.html web/*.css web/*.js
var web embed.FS

var templates = sync.OnceValues(func() (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{"colour": routeColour}).ParseFS(web, "web/*.html")
})

// WriteHTML writes the report on a plan as one file that needs nothing else.
func WriteHTML(w io.Writer, page *Page) error { return writePage(w, "plan", page, page.data()) }

// writePage fills in NAME.html, with the styles of page.css and NAME.css. The users' names reach the page only through
// the template, which escapes them, and through the data, which the scripts show only as text.
func writePage(w io.Writer, name string, content, data any) error {
	all, err := templates()
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(data) // which escapes "<", so that no name can end the element
	if err != nil {
		return err
	}
	imports, err := importMap()
	if err != nil {
		return err
	}
	var style []byte
	for _, sheet := range [...]string{"page", name} {
		rules, err := web.ReadFile("web/" + sheet + ".css")
		if err != nil {
			return err
		}
		style = append(style, rules...)
	}
	return all.ExecuteTemplate(w, name+".html", map[string]any{
		"Content": content,
		"Assets":  template.HTML(fmt.Sprintf(`<style>%s</style><script type="importmap">%s</script>`, style, imports)),
		"Data":    template.HTML(fmt.Sprintf(`<script id="data" type="application/json">%s</script>`, encoded)),
	})
}

// importMap offers each script NAME.js, unchanged, as the module "#NAME".
func importMap() ([]byte, error) {
	files, err := fs.Glob(web, "web/*.js")
	if err != nil {
		return nil, err
	}
	modules := map[string]string{}
	for _, file := range files {
		script, err := web.ReadFile(file)
		if err != nil {
			return nil, err
		}
		name := "#" + strings.TrimSuffix(path.Base(file), ".js")
		modules[name] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(script)
	}
	return json.Marshal(map[string]any{"imports": modules})
}
