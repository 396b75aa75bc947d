// Examples as the sequences that a network reads.
#pragma once

#include "core/api/labeller.h"
#include "core/nn/operations.h"
#include "core/text/encoding.h"

namespace lexiscope::neural {

/// One sequence. An example may need several: both orders of a pair, each choice, or stretches of a long passage.
struct Window {
    Encoding encoding;
    nn::Indices rows;             ///< The tokens whose states the head reads.
    std::vector<ByteSpan> spans;  ///< For a span, where each token's word lies in the passage; empty for other tokens.
};

using Layout = std::function<std::vector<Window>(const Example&)>;

/// The windows of some examples, one after another.
struct PackedBatch {
    PackedBatch(const Layout& layout, const Dataset& task, std::span<const uint32_t> chosen);

    std::vector<const Example*> examples;
    std::vector<Window> windows;
    nn::Indices owners;  ///< Each window's place among the examples.
    Encoding all;
    nn::Sequences ends;
    nn::Indices rows;  ///< Those of all windows, as places in `all`.
    size_t cut = 0;    ///< Examples that lost tokens.
};

/// Calls `answer` on all cores for a few examples at a time, and joins what it returns.
Labelling labelInBatches(const nn::Parameters& parameters, const Layout& layout, const Dataset& task,
                         const Progress& progress,
                         const std::function<Labelling(nn::Tape&, const PackedBatch&)>& answer);

}  // namespace lexiscope::neural
