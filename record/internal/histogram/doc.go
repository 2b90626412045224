// Package histogram gives the percentiles of any number of values, in memory that does not grow with that number.
package histogram
