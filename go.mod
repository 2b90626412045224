module github.com/hindsight/hindsight

go 1.26.0

require (
	github.com/google/go-cmp v0.7.0
	github.com/klauspost/compress v1.20.5
	golang.org/x/text v0.44.0
)
