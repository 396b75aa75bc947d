#include "core/models/recurrent/elmo/token_layer.h"

namespace lexiscope::neural {

const DenseVectors& TokenLayer::table() const {
    std::call_once(computed_, [this] {
        constexpr size_t wordsAtOnce = 512;
        std::vector<float> rows;  // (vocabulary, width)
        for (size_t first = 0; first < size(); first += wordsAtOnce) {
            WordBatch batch;
            for (size_t word = first; word < std::min(size(), first + wordsAtOnce); ++word)
                batch.add(std::string(vocabulary().words[word]));
            batch.endSequence();
            nn::Tape tape(network_.parameters(), 1);
            const nn::Value embeddings = network_.tokenEmbeddings(tape, batch);  // (words, width)
            rows.insert(rows.end(), embeddings.data(), embeddings.data() + embeddings.size());
        }
        table_.emplace(DenseVectors::store(vocabulary(), std::move(rows), dimension()), lexicon_.textSettings());
    });
    return *table_;
}

}  // namespace lexiscope::neural
