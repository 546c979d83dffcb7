package mapfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/mxplan/mxplan/internal/source"
)

// Limits on a ZIP archive. The unpacked size is of the members that are read, together.
const (
	maxMembers  = 10_000
	maxUnpacked = source.MaxSize
)

func fileFault(name, format string, args ...any) error {
	return source.Diagnostics{{File: name, Message: fmt.Sprintf(format, args...)}}
}

// readBytes reads a binary file, within the limit for a text.
func readBytes(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read from, so nothing can be lost
	data, err := io.ReadAll(io.LimitReader(file, source.MaxSize+1))
	if len(data) > source.MaxSize {
		return nil, fileFault(name, "the file is larger than the limit of %d MiB", source.MaxSize>>20)
	}
	return data, err
}

func readArchiveFile(name string) (*Map, error) {
	data, err := readBytes(name)
	if err != nil {
		return nil, err
	}
	return readArchive(name, data)
}

// archive is a KMZ file, or any ZIP file of maps. It is unpacked in memory alone.
type archive struct {
	name string
	// members has the names in lower case.
	members map[string]*zip.File
	room    uint64
}

// readArchive reads every KML file and Shapefile of an archive, as one map.
func readArchive(name string, data []byte) (*Map, error) {
	packed, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fileFault(name, "this is no ZIP archive, or is cut short")
	}
	if len(packed.File) > maxMembers {
		return nil, fileFault(name, "the archive has more files than the limit of %d", maxMembers)
	}
	a := archive{name: name, members: map[string]*zip.File{}, room: maxUnpacked}
	var names []string
	var maps []*zip.File
	whole := &Map{Path: name}
	for _, member := range packed.File {
		if strings.HasPrefix(path.Base(member.Name), "._") { // the attributes that macOS packs beside a file
			continue
		}
		a.members[strings.ToLower(member.Name)] = member
		switch extensionOf(member.Name) {
		case ".kml", ".shp":
			names, maps = append(names, member.Name), append(maps, member)
		case ".kmz", ".zip", ".gpx", ".geojson", ".json", ".csv", ".gpkg", ".wpml":
			whole.warnf(-1, "%q is left out, since only KML files and Shapefiles are read from an archive", printable(member.Name))
		}
	}
	if len(maps) == 0 {
		whole.refusef(-1, "the archive holds no KML file and no Shapefile")
	}
	for i := 0; i < len(maps) && !whole.full(); i++ {
		part, err := a.readMap(maps[i], names)
		if err != nil {
			return nil, err
		}
		whole.absorb(part)
	}
	return whole.finish()
}

func (a *archive) pathOf(member string) string { return a.name + "/" + printable(member) }

func (a *archive) readMap(member *zip.File, names []string) (*Map, error) {
	data, err := a.unpack(member)
	if err != nil {
		return nil, err
	}
	if extensionOf(member.Name) == ".shp" {
		stem := strings.ToLower(strings.TrimSuffix(member.Name, path.Ext(member.Name)))
		return readShapefile(a.pathOf(member.Name), data, func(extension string) ([]byte, error) {
			if part := a.members[stem+extension]; part != nil {
				return a.unpack(part)
			}
			return nil, nil
		})
	}
	file, err := source.Decode(a.pathOf(member.Name), data)
	if err != nil {
		return nil, err
	}
	m := &Map{Path: file.Name, file: file, packedWith: names}
	m.readXML()
	return m.finish()
}

// unpack may trust the stated size, since package zip refuses a member that outgrows it.
func (a *archive) unpack(member *zip.File) (data []byte, err error) {
	if member.UncompressedSize64 > a.room {
		return nil, fileFault(a.name, "the archive unpacks to more than the limit of %d MiB", maxUnpacked>>20)
	}
	a.room -= member.UncompressedSize64
	content, err := member.Open()
	if err == nil {
		defer func() { _ = content.Close() }() // only read from, so nothing can be lost
		data, err = io.ReadAll(content)
	}
	if err != nil {
		return nil, fileFault(a.pathOf(member.Name), "the file is damaged or has a password: %v", err)
	}
	return data, nil
}

// absorb takes in the content of another file. Its offsets mean nothing here.
func (m *Map) absorb(part *Map) {
	for _, f := range part.Features {
		f.offset = -1
		m.add(f)
	}
	m.Legs = append(m.Legs, part.Legs...)
	m.Unread = append(m.Unread, part.Unread...)
	for _, h := range part.Headings {
		m.listHeading(h)
	}
	for _, warning := range part.Warnings {
		if len(m.Warnings) < maxFaults {
			m.Warnings = append(m.Warnings, warning)
		} else {
			m.unlisted++
		}
	}
	if part.Units != Degrees {
		m.Units = part.Units
	}
}
