#pragma once

// Every tape operation checks its operands with these before it reads them. A mismatch is a fault in a network's code,
// which would otherwise read or write the arena's neighbouring buffers.

#include "core/nn/tape.h"

namespace lexiscope::nn {

class ShapeError : public Error {
public:
    using Error::Error;
};

/// The shape of an operand. A list of indices, or a batch's sequences, counts as one column with a row for each token.
struct Shape {
    Shape(size_t rowCount, size_t columnCount) : rows(rowCount), columns(columnCount) {}
    Shape(const Value& value) : Shape(value.rows(), value.columns()) {}
    Shape(const Indices& indices) : Shape(indices.size(), 1) {}
    Shape(const Sequences& sequences) : Shape(sequences.empty() ? 0 : sequences.back(), 1) {}
    bool operator==(const Shape&) const = default;

    size_t rows;
    size_t columns;
};

inline void requireShapes(std::string_view operation, bool fit, Shape a, Shape b) {
    if (!fit)
        throw ShapeError("{}: the shapes ({}, {}) and ({}, {}) do not fit together.", operation, a.rows, a.columns,
                         b.rows, b.columns);
}

inline void requireSameShape(std::string_view operation, Shape a, Shape b) {
    requireShapes(operation, a == b, a, b);
}

inline void requireSameRows(std::string_view operation, Shape a, Shape b) {
    requireShapes(operation, a.rows == b.rows, a, b);
}

inline void requireSameColumns(std::string_view operation, Shape a, Shape b) {
    requireShapes(operation, a.columns == b.columns, a, b);
}

/// Throws unless each index is a row of a matrix of this shape.
inline void requireRowsOf(std::string_view operation, const Indices& indices, Shape matrix) {
    for (const size_t index : indices) {
        if (index >= matrix.rows)
            throw ShapeError("{}: row {} lies outside the shape ({}, {}).", operation, index, matrix.rows,
                             matrix.columns);
    }
}

}  // namespace lexiscope::nn
