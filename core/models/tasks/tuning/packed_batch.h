#pragma once

#include "core/api/labeller.h"
#include "core/nn/operations.h"
#include "core/text/encoding.h"

namespace lexiscope::neural {

/// One input sequence. An example may need several: both orders of a pair, each choice, or parts of a long passage.
struct Window {
    Encoding encoding;
    nn::Indices rows;             ///< The positions whose hidden states the head reads.
    std::vector<ByteSpan> spans;  ///< For span tasks, each token's word in the passage; empty outside it.
};

using Layout = std::function<std::vector<Window>(const Example&)>;

/// The windows of a batch of examples, concatenated without padding.
struct PackedBatch {
    PackedBatch(const Layout& layout, const Dataset& task, std::span<const uint32_t> chosen);

    std::vector<const Example*> examples;
    std::vector<Window> windows;
    nn::Indices owners;  ///< The index in `examples` of each window's example.
    Encoding all;
    nn::Sequences ends;
    nn::Indices rows;  ///< The `rows` of all windows, as positions in `all`.
    size_t cut = 0;    ///< The number of truncated examples.
};

/// Calls `answer` on small batches of the task's examples in parallel, and concatenates the results.
Labelling labelInBatches(const nn::Parameters& parameters, const Layout& layout, const Dataset& task,
                         const Progress& progress,
                         const std::function<Labelling(nn::Tape&, const PackedBatch&)>& answer);

}  // namespace lexiscope::neural
