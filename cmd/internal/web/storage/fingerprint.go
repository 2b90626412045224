package storage

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// fingerprint identifies a file as it was at one size. Since a recording only grows at its end, it goes on fitting.
type fingerprint struct {
	Size int64 `json:"size"`
	// Head is a sum of the first bytes, which rules out most files cheaply.
	Head string `json:"head"`
	// Sum covers the whole of a small file, and samples from the start to the very end of a large one.
	// Matches may start with the same level, however large, but they do not end alike.
	Sum string `json:"sum"`
}

const (
	headSize   = 4 << 10
	sampleSize = 64 << 10
	samples    = 16
)

// File is the content of a recording, which may grow.
type File interface {
	io.ReaderAt
	Size() (int64, error)
}

// fingerprinter remembers the sums that it has made of one file.
type fingerprinter struct {
	file File
	sums map[int64]string // by size
}

func newFingerprinter(file File) *fingerprinter {
	return &fingerprinter{file: file, sums: map[int64]string{}}
}

// now returns the fingerprint of the file at its present size.
func (f *fingerprinter) now() (fingerprint, error) {
	size, err := f.file.Size()
	if err != nil {
		return fingerprint{}, err
	}
	head, err := f.head(size)
	if err != nil {
		return fingerprint{}, err
	}
	sum, err := f.sum(size)
	return fingerprint{Size: size, Head: head, Sum: sum}, err
}

// fits reports whether the file starts with the one that a fingerprint was taken of.
func (f *fingerprinter) fits(p fingerprint) (bool, error) {
	if head, err := f.head(p.Size); err != nil || head != p.Head {
		return false, err
	}
	sum, err := f.sum(p.Size)
	return sum == p.Sum, err
}

func (f *fingerprinter) head(size int64) (string, error) {
	return sumOf(io.NewSectionReader(f.file, 0, min(size, headSize)))
}

func (f *fingerprinter) sum(size int64) (string, error) {
	if known, ok := f.sums[size]; ok {
		return known, nil
	}
	parts := []io.Reader{io.NewSectionReader(f.file, 0, size)}
	if size > samples*sampleSize {
		parts = nil
		for i := range int64(samples) {
			offset := (size - sampleSize) * i / (samples - 1)
			parts = append(parts, io.NewSectionReader(f.file, offset, sampleSize))
		}
	}
	sum, err := sumOf(io.MultiReader(parts...))
	if err == nil {
		f.sums[size] = sum
	}
	return sum, err
}

func sumOf(content io.Reader) (string, error) {
	sum := sha256.New()
	_, err := io.Copy(sum, content)
	return hex.EncodeToString(sum.Sum(nil)[:12]), err
}
