module github.com/mxplan/mxplan

go 1.26.8
