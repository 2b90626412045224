package level

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Limits of an OBJ file.
const (
	maxTriangles = 4 << 20
	maxVertices  = 3 * maxTriangles
	maxCorners   = 1 << 10 // of a face
	maxLine      = 1 << 20
)

var errTooManyTriangles = fmt.Errorf("a level may have at most %d triangles: export its collision mesh", maxTriangles)

// ReadOBJ reads the faces of a Wavefront OBJ file, which may be gzipped. Materials, groups,
// texture coordinates, normals, lines and points are passed over. name stands for src in errors.
func ReadOBJ(src io.Reader, name string) (*record.Mesh, error) {
	text, err := record.OpenText(src)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxLine)
	var (
		mesh      record.Mesh
		statement string
		number    int
	)
	for lines.Scan() {
		number++
		line, _, _ := strings.Cut(lines.Text(), "#")
		line, continued := strings.CutSuffix(strings.TrimSpace(line), `\`)
		statement += line
		if continued && len(statement) < maxLine {
			statement += " "
			continue
		}
		if err := addStatement(&mesh, strings.Fields(statement)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
		statement = ""
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: the line is longer than 1 MiB, so this is no Wavefront OBJ file", name, number+1)
	case err != nil:
		return nil, fmt.Errorf("%s:%d: %w", name, number+1, err)
	case len(mesh.Triangles) == 0:
		return nil, fmt.Errorf("%s: it has no faces: export the level as Wavefront OBJ", name)
	}
	return &mesh, nil
}

func addStatement(m *record.Mesh, words []string) error {
	switch {
	case len(words) == 0:
	case words[0] == "v":
		return addVertex(m, words[1:])
	case words[0] == "f":
		return addFace(m, words[1:])
	}
	return nil
}

// addVertex ignores the weight or the colour that may follow a position.
func addVertex(m *record.Mesh, words []string) error {
	if len(words) < 3 {
		return fmt.Errorf("a vertex needs three numbers, not %d", len(words))
	}
	if len(m.Vertices) == maxVertices {
		return fmt.Errorf("a level may have at most %d vertices: export its collision mesh", maxVertices)
	}
	var xyz [3]float64
	for i := range xyz {
		x, err := strconv.ParseFloat(words[i], 64)
		if strings.Contains(words[i], ",") {
			return fmt.Errorf("%.40q has a decimal comma: export numbers with a point, in the invariant locale", words[i])
		}
		if err != nil || !geom.Finite(x) {
			return fmt.Errorf("a vertex needs finite numbers, not %.40q", words[i])
		}
		xyz[i] = x
	}
	m.Vertices = append(m.Vertices, geom.Vec{X: xyz[0], Y: xyz[1], Z: xyz[2]})
	return nil
}

func addFace(m *record.Mesh, words []string) error {
	if len(words) < 3 || len(words) > maxCorners {
		return fmt.Errorf("a face needs from 3 to %d corners, not %d", maxCorners, len(words))
	}
	corners := make([]int, len(words))
	for i, word := range words {
		position, _, _ := strings.Cut(word, "/")
		index, err := strconv.Atoi(position)
		if index < 0 {
			index += len(m.Vertices) + 1
		}
		if err != nil || index < 1 || index > len(m.Vertices) {
			return fmt.Errorf("a face names vertex %.40q, but there are %d before it, counted from 1", position, len(m.Vertices))
		}
		corners[i] = index - 1
	}
	m.Triangles = triangulate(m.Triangles, m.Vertices, corners)
	if len(m.Triangles) > maxTriangles {
		return errTooManyTriangles
	}
	return nil
}
