//go:build web

package web

import _ "embed" // for what .ci/wasm has built

var (
	//go:embed built/viewer.wasm.gz
	gzipped []byte
	//go:embed built/wasm_exec.js
	loader string
	//go:embed built/sample.hsr
	sample []byte
)

func init() { built = Viewer{gzipped, loader, sample} }
