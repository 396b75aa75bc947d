#include "core/eval/word_states.h"

namespace lexiscope {

WordStates::WordStates(const Contextual& model) : model_(model) {
    for (const Encoding::Token& token : model.read("a", {}, SIZE_MAX).tokens) {
        if (token.special) (lead_ == 0 ? opening_ : closing_).push_back(token);
        lead_ += token.special ? 0 : 1;
    }
}

const WordStates::Tokens& WordStates::piecesOf(const std::string& word) {
    const auto [known, fresh] = pieces_.try_emplace(word);
    Tokens& pieces = known->second;
    if (!fresh) return pieces;
    pieces = model_.read("a " + word, {}, SIZE_MAX).tokens;
    std::erase_if(pieces, std::mem_fn(&Encoding::Token::special));
    pieces.erase(pieces.begin(), pieces.begin() + static_cast<ptrdiff_t>(std::min(lead_, pieces.size())));
    const size_t room = model_.limit() - std::min(model_.limit(), opening_.size() + closing_.size());
    pieces.resize(std::min(pieces.size(), room));
    return pieces;
}

std::vector<Matrix> WordStates::of(std::span<const Words> sentences, int threads) {
    std::vector<Encoding> encodings;
    std::vector<std::pair<size_t, size_t>> rows;  // Each word's first row and number of rows.
    size_t done = 0;
    Tokens open = opening_;
    const auto close = [&] {
        if (open.size() == opening_.size()) return;
        open.insert(open.end(), closing_.begin(), closing_.end());
        done += encodings.emplace_back(Encoding{std::exchange(open, opening_)}).size();
    };
    for (const Words& sentence : sentences) {
        for (const std::string& word : sentence) {
            const Tokens& pieces = piecesOf(word);
            if (open.size() + pieces.size() + closing_.size() > model_.limit()) close();
            rows.emplace_back(done + open.size(), pieces.size());
            open.insert(open.end(), pieces.begin(), pieces.end());
        }
        close();
    }
    const std::vector<Matrix> states =
        encodings.empty() ? std::vector<Matrix>() : model_.hiddenStates(encodings, threads);
    std::vector<Matrix> result;
    for (const Contextual::LayerShape& shape : model_.layerShapes()) {
        Matrix& layer = result.emplace_back(rows.size(), shape.width);
        for (size_t word = 0; word < rows.size(); ++word) {
            const auto [first, count] = rows[word];
            for (size_t piece = first; piece < first + count; ++piece)
                addScaled(layer.row(word), 1 / static_cast<float>(count), states[result.size() - 1].row(piece));
        }
    }
    return result;
}

Vector sentenceVector(const Matrix& tokens, Contextual::Pooling pooling) {
    Vector sentence(tokens.row(0).begin(), tokens.row(0).end());
    for (size_t row = 1; row < tokens.rows() && pooling != Contextual::Pooling::First; ++row) {
        std::ranges::transform(sentence, tokens.row(row), sentence.begin(), [pooling](float sum, float own) {
            return pooling == Contextual::Pooling::Max ? std::max(sum, own) : sum + own;
        });
    }
    normalise(sentence);
    return sentence;
}

}  // namespace lexiscope
