#include "core/models/tasks/tuning/packed_batch.h"

#include <algorithm>
#include <numeric>

#include "core/nn/batches.h"

namespace lexiscope::neural {

PackedBatch::PackedBatch(const Layout& layout, const Dataset& task, std::span<const uint32_t> chosen) {
    for (const uint32_t index : chosen) {
        std::vector<Window> own = layout(task.examples[index]);
        cut += std::ranges::any_of(own, [](const Window& window) { return window.encoding.cut > 0; }) ? 1 : 0;
        for (Window& window : own) {
            for (const uint32_t row : window.rows) rows.push_back(all.size() + row);
            all.tokens.insert(all.tokens.end(), window.encoding.tokens.begin(), window.encoding.tokens.end());
            ends.push_back(all.size());
            owners.push_back(examples.size());
            windows.push_back(std::move(window));
        }
        examples.push_back(&task.examples[index]);
    }
}

Labelling labelInBatches(const nn::Parameters& parameters, const Layout& layout, const Dataset& task,
                         const Progress& progress,
                         const std::function<Labelling(nn::Tape&, const PackedBatch&)>& answer) {
    const size_t together = task.kind == Dataset::Kind::Spans ? 1 : 12;
    nn::Indices examples(task.examples.size());
    std::iota(examples.begin(), examples.end(), 0);
    std::vector<Labelling> parts((examples.size() + together - 1) / together);
    nn::inBatches(parameters, examples.size(), together, progress, [&](nn::Tape& tape, size_t begin, size_t end) {
        const PackedBatch batch(layout, task, std::span(examples).subspan(begin, end - begin));
        (parts[begin / together] = answer(tape, batch)).cut = batch.cut;
    });
    Labelling all;
    for (const Labelling& part : parts) all.append(part);
    return all;
}

}  // namespace lexiscope::neural
