package elevation

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"golang.org/x/image/tiff/lzw"
)

// Tags and values of TIFF 6.0 and its third technical note. The usual decoder reads neither signed nor real samples.
const (
	tagWidth           = 256
	tagHeight          = 257
	tagBits            = 258
	tagCompression     = 259
	tagStripOffsets    = 273
	tagSamplesPerPixel = 277
	tagRowsPerStrip    = 278
	tagStripBytes      = 279
	tagPredictor       = 317
	tagTileWidth       = 322
	tagTileHeight      = 323
	tagTileOffsets     = 324
	tagTileBytes       = 325
	tagSampleFormat    = 339

	uncompressed, byLZW, byDeflate, byOldDeflate = 1, 5, 8, 32946
	noPredictor, horizontal, floatingPoint       = 1, 2, 3
	unsignedSamples, signedSamples, realSamples  = 1, 2, 3

	typeText, typeShort, typeLong, typeDouble = 2, 3, 4, 12
)

var errDamaged = errors.New("the TIFF file is cut short or damaged")

// tiff is the first image of a file.
type tiff struct {
	data    []byte
	order   binary.ByteOrder
	entries map[int][]byte
}

func openTIFF(data []byte) (*tiff, error) {
	const headerSize, entrySize = 8, 12
	t := &tiff{data: data, entries: map[int][]byte{}}
	switch string(data[:min(4, len(data))]) {
	case "II*\x00":
		t.order = binary.LittleEndian
	case "MM\x00*":
		t.order = binary.BigEndian
	case "II+\x00", "MM\x00+":
		return nil, unsupportedf("BigTIFF is not read; convert it with gdal_translate -co BIGTIFF=NO")
	default:
		return nil, unsupportedf("it is neither a GeoTIFF nor an SRTM .hgt tile; unpack it if it is an archive")
	}
	if len(data) < headerSize {
		return nil, errDamaged
	}
	start := float64(t.order.Uint32(data[4:]))
	count := t.bytes(start, 2)
	if count == nil {
		return nil, errDamaged
	}
	for i := range t.order.Uint16(count) {
		entry := t.bytes(start+2+entrySize*float64(i), entrySize)
		if entry == nil {
			return nil, errDamaged
		}
		tag := int(t.order.Uint16(entry))
		if t.entries[tag] = entry; t.field(tag) == nil {
			return nil, errDamaged
		}
	}
	return t, nil
}

// bytes returns a part of the file, or nil if it is not all there.
func (t *tiff) bytes(offset, length float64) []byte {
	if !(offset >= 0 && length >= 0 && offset+length <= float64(len(t.data))) {
		return nil
	}
	return t.data[int(offset):int(offset+length)]
}

var typeSizes = map[uint16]int{typeText: 1, typeShort: 2, typeLong: 4, typeDouble: 8}

// field returns the bytes of a tag's values, which stand in its entry if they fit.
func (t *tiff) field(tag int) []byte {
	entry := t.entries[tag]
	if entry == nil {
		return nil
	}
	length := float64(typeSizes[t.order.Uint16(entry[2:])]) * float64(t.order.Uint32(entry[4:]))
	if length <= 4 {
		return entry[8 : 8+int(length)]
	}
	return t.bytes(float64(t.order.Uint32(entry[8:])), length)
}

func (t *tiff) numbers(tag int) (values []float64) {
	for rest := t.field(tag); len(rest) > 0; {
		switch t.order.Uint16(t.entries[tag][2:]) {
		case typeShort:
			values, rest = append(values, float64(t.order.Uint16(rest))), rest[2:]
		case typeLong:
			values, rest = append(values, float64(t.order.Uint32(rest))), rest[4:]
		case typeDouble:
			values, rest = append(values, math.Float64frombits(t.order.Uint64(rest))), rest[8:]
		default:
			return nil
		}
	}
	return values
}

// number returns a tag's first value, or a default. It is capped, so that products of two do not overflow.
func (t *tiff) number(tag, absent int) int {
	if values := t.numbers(tag); len(values) > 0 && values[0] >= 0 {
		return int(min(values[0], 2*maxSamples))
	}
	return absent
}

// sampleReader returns the size of a sample, and how to read one.
func (t *tiff) sampleReader() (size int, read func([]byte) float64, err error) {
	order := t.order
	if t.number(tagPredictor, noPredictor) == floatingPoint {
		order = binary.BigEndian
	}
	switch [3]int{t.number(tagSamplesPerPixel, 1), t.number(tagSampleFormat, unsignedSamples), t.number(tagBits, 1)} {
	case [3]int{1, unsignedSamples, 16}:
		return 2, func(b []byte) float64 { return float64(order.Uint16(b)) }, nil
	case [3]int{1, signedSamples, 16}:
		return 2, func(b []byte) float64 { return float64(int16(order.Uint16(b))) }, nil
	case [3]int{1, signedSamples, 32}:
		return 4, func(b []byte) float64 { return float64(int32(order.Uint32(b))) }, nil
	case [3]int{1, realSamples, 32}:
		return 4, func(b []byte) float64 { return float64(math.Float32frombits(order.Uint32(b))) }, nil
	case [3]int{1, realSamples, 64}:
		return 8, func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) }, nil
	default:
		return 0, nil, unsupportedf("it looks like a picture, not heights, which are one band of 16 or 32-bit integers or of real numbers")
	}
}

// eachSample visits the samples of every strip or tile. One that the file leaves out is passed over.
func (t *tiff) eachSample(width, height int, visit func(index int, value float64)) error {
	size, read, err := t.sampleReader()
	if err != nil {
		return err
	}
	across, down := width, min(height, t.number(tagRowsPerStrip, height))
	offsets, lengths := t.numbers(tagStripOffsets), t.numbers(tagStripBytes)
	if t.entries[tagTileWidth] != nil {
		across, down = t.number(tagTileWidth, 0), t.number(tagTileHeight, 0)
		offsets, lengths = t.numbers(tagTileOffsets), t.numbers(tagTileBytes)
	}
	if across*down == 0 || across*down > maxSamples {
		return errDamaged
	}
	columns := (width + across - 1) / across
	blocks := columns * ((height + down - 1) / down)
	if len(offsets) != blocks || len(lengths) != blocks || blocks*across*down > 4*maxSamples {
		return errDamaged
	}
	row := make([]byte, across*size)
	for i, offset := range offsets {
		if lengths[i] == 0 {
			continue
		}
		block, err := t.unpack(t.bytes(offset, lengths[i]))
		if err != nil {
			return err
		}
		left, top := i%columns*across, i/columns*down
		for y := top; y < min(top+down, height); y++ {
			if _, err := io.ReadFull(block, row); err != nil {
				return errDamaged
			}
			if err := t.undoPredictor(row, size); err != nil {
				return err
			}
			for x := range min(across, width-left) {
				visit(y*width+left+x, read(row[x*size:]))
			}
		}
	}
	return nil
}

func (t *tiff) unpack(packed []byte) (io.Reader, error) {
	switch compression := t.number(tagCompression, uncompressed); compression {
	case uncompressed:
		return bytes.NewReader(packed), nil
	case byLZW:
		return lzw.NewReader(bytes.NewReader(packed), lzw.MSB, 8), nil
	case byDeflate, byOldDeflate:
		reader, err := zlib.NewReader(bytes.NewReader(packed))
		if err != nil {
			return nil, errDamaged
		}
		return reader, nil
	default:
		return nil, unsupportedf("its compression, number %d, is not read; convert it with gdal_translate -co COMPRESS=DEFLATE", compression)
	}
}

// undoPredictor turns a row of differences back into samples.
func (t *tiff) undoPredictor(row []byte, size int) error {
	switch predictor := t.number(tagPredictor, noPredictor); predictor {
	case noPredictor:
	case horizontal: // each sample is added to the one before, from its least byte up
		for sample := size; sample < len(row); sample += size {
			carry := 0
			for i := range size {
				if t.order == binary.BigEndian {
					i = size - 1 - i
				}
				sum := int(row[sample+i]) + int(row[sample+i-size]) + carry
				row[sample+i], carry = byte(sum), sum>>8
			}
		}
	case floatingPoint: // the row holds every sample's greatest byte, then every next one, as differences of bytes
		planes := bytes.Clone(row)
		for i := range planes {
			if i > 0 {
				planes[i] += planes[i-1]
			}
			row[i%(len(row)/size)*size+i/(len(row)/size)] = planes[i]
		}
	default:
		return fmt.Errorf("%w: its predictor is %d", errDamaged, predictor)
	}
	return nil
}
