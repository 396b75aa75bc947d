#include "core/models/common/neural_lm.h"

#include <cmath>

#include "core/api/contextual.h"
#include "core/base/strings.h"
#include "core/base/threads.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/nn/batches.h"

namespace lexiscope::neural {
namespace {

/// A pass over this many tokens reuses each weight often, and a small model's activations still fit in the cache.
constexpr size_t tokensPerPass = 512;

}  // namespace

NeuralLm::NeuralLm(const Architecture& architecture, const Tensors& weights, const Settings& settings)
    : NeuralLm(architecture, weights, settings, loadLexicon(weights, settings), nn::Parameters::sourceOf(weights)) {}

NeuralLm::NeuralLm(const Architecture& architecture, const Tensors& weights, const Settings& settings, Lexicon lexicon,
                   const nn::Parameters::Source& source)
    : DenseVectors(weights, lexicon.textSettings(), SIZE_MAX),
      lexicon_(std::move(lexicon)),
      network_(std::make_shared<Network>(architecture, lexicon_.vocabulary(), settings)),
      window_(architecture.inputMode == InputMode::Stream ? 0 : network_->context) {
    network_->parameters.loadForInference(source);
    network_->output->restore(weights);
}

NeuralLm::Stream NeuralLm::streamOf(const LmText& text) const {
    if (lexicon_.readsNoBos() && !text.tokens.empty()) return {text.tokens.front(), std::span(text.tokens).subspan(1)};
    return {lexicon_.opening().value_or(nn::noIndex), text.tokens};
}

NeuralLm::Stream NeuralLm::openPartOf(const LmText& text) const {
    Stream all = streamOf(text);
    if (network_->bySentence)
        all.tokens = {std::find(all.tokens.rbegin(), all.tokens.rend(), all.opening).base(), all.tokens.end()};
    return all;
}

nn::Indices NeuralLm::Stream::inputs(ptrdiff_t begin, ptrdiff_t end) const {
    nn::Indices result;
    for (ptrdiff_t position = begin - 1; position < end - 1; ++position)
        result.push_back(position < 0 || position >= std::ssize(tokens) ? opening : tokens[position]);
    return result;
}

size_t NeuralLm::windowStart(size_t position) const {
    return window_ == 0 || position < window_ ? 0 : ((position - window_) / stride_ + 1) * stride_;
}

nn::Indices NeuralLm::ngramBefore(const Stream& text, size_t position) const {
    // Context that is withheld is padded like the start of a text.
    nn::Indices inputs =
        text.inputs(static_cast<ptrdiff_t>(position + 1 - window_), static_cast<ptrdiff_t>(position + 1));
    inputs.insert(inputs.begin(), network_->context - window_, text.opening);
    return inputs;
}

void NeuralLm::score(const nn::Value& states, const Stream& text, size_t begin, double* out) const {
    nn::Indices targets(&text.tokens[begin], &text.tokens[begin] + states.rows());
    for (uint32_t& target : targets) target = target < lexicon_.size() ? target : 0;
    const nn::Value losses = network_->output->losses(states, targets);
    for (size_t i = 0; i < targets.size(); ++i)
        out[begin + i] = text.tokens[begin + i] < lexicon_.size() ? std::exp(-double{losses.data()[i]}) : 0;
}

void NeuralLm::scoreWindows(nn::Tape& tape, const Stream& text, size_t begin, size_t end, double* out) const {
    tape.regroupMemory();
    nn::Indices inputs;
    if (network_->inputMode == InputMode::Ngram) {
        for (size_t position = begin; position < end; ++position)
            std::ranges::copy(ngramBefore(text, position), std::back_inserter(inputs));
        return score(network_->states(tape, inputs, end - begin, {}), text, begin, out);
    }
    std::vector<size_t> starts;
    for (size_t position = begin; position < end; position = starts.back() + window_)
        starts.push_back(windowStart(position));
    const size_t length = std::min(window_, end);
    const auto rowOf = [&](size_t window, size_t step) {
        return network_->inputMode == InputMode::Stream ? step * starts.size() + window : window * length + step;
    };
    inputs.resize(starts.size() * length);
    nn::Indices scored;
    for (size_t window = 0; window < starts.size(); ++window) {
        const auto start = static_cast<ptrdiff_t>(starts[window]);
        const nn::Indices own = text.inputs(start, start + static_cast<ptrdiff_t>(length));
        for (size_t step = 0; step < length; ++step) {
            inputs[rowOf(window, step)] = own[step];
            if (starts[window] + step == begin + scored.size() && scored.size() < end - begin)
                scored.push_back(rowOf(window, step));
        }
    }
    score(network_->body->statesAt(network_->inputs(tape, inputs), starts.size(), scored), text, begin, out);
}

void NeuralLm::scoreSentences(const Stream& text, const Progress& progress, double* out) const {
    std::vector<size_t> bounds{0};
    for (size_t position = 1; position <= text.tokens.size(); ++position) {
        if (position == text.tokens.size() || text.tokens[position - 1] == text.opening) bounds.push_back(position);
    }
    nn::inBatches(
        network_->parameters, bounds.size() - 1, 16, progress, [&](nn::Tape& tape, size_t first, size_t last) {
            for (size_t i = first; i < last; ++i) {
                const size_t length = bounds[i + 1] - bounds[i];
                scoreWindows(tape, {text.opening, text.tokens.subspan(bounds[i], length)}, 0, length, out + bounds[i]);
            }
        });
}

void NeuralLm::scoreStream(const Stream& text, const Progress& progress, double* out) const {
    // Chunk size affects rounding, so it must not depend on the number of cores.
    constexpr size_t chunk = streamTokensAtOnce;
    nn::Tape tape(network_->parameters, availableThreads());
    nn::RecurrentState state;
    for (size_t first = 0; first < text.tokens.size(); first += chunk) {
        progress.step("Scoring", static_cast<double>(first) / static_cast<double>(text.tokens.size()));
        const size_t count = std::min(chunk, text.tokens.size() - first);
        // Recurrent states are computed in order, but their softmaxes can run in parallel.
        const nn::Value states = network_->states(
            tape, text.inputs(static_cast<ptrdiff_t>(first), static_cast<ptrdiff_t>(first + count)), 1, {&state});
        parallelFor(count, chunk / 8, [&](size_t begin, size_t end) {
            nn::Tape own(network_->parameters);
            score(own.constant({states.row(begin), states.row(end)}, end - begin), text, first + begin, out);
        });
    }
}

size_t NeuralLm::predictionsPerPass(size_t all) const {
    if (network_->inputMode == InputMode::Ngram) return tokensPerPass;
    // A long window is read alone, so that the activations of a pass fit in a laptop's memory.
    if (window_ > tokensPerPass) return all <= window_ ? window_ : stride_;
    // A window predicts only the tokens by which it has moved. A recurrent network needs many windows side by side.
    return std::max(all <= window_ ? window_ : 0,
                    (network_->inputMode == InputMode::Stream ? 8 : 1) * tokensPerPass / window_ * stride_);
}

std::vector<double> NeuralLm::probabilities(const LmText& whole, const Progress& progress) const {
    const Stream text = streamOf(whole);
    std::vector<double> all(whole.tokens.size(), NAN);
    const std::span result = std::span(all).last(text.tokens.size());
    if (network_->bySentence) {
        scoreSentences(text, progress, result.data());
    } else if (window_ == 0) {
        scoreStream(text, progress, result.data());
    } else if (const size_t pass = predictionsPerPass(result.size()); result.size() > pass) {
        nn::inBatches(
            network_->parameters, result.size(), pass, progress,
            [&](nn::Tape& tape, size_t begin, size_t end) { scoreWindows(tape, text, begin, end, result.data()); });
    } else if (!result.empty()) {
        nn::Tape tape(network_->parameters, availableThreads());
        scoreWindows(tape, text, 0, result.size(), result.data());
    }
    return all;
}

std::vector<std::vector<double>> NeuralLm::probabilitiesOfEach(std::span<const LmText> texts,
                                                               const Progress& progress) const {
    if (network_->inputMode == InputMode::Ngram || network_->bySentence)
        return CausalLm::probabilitiesOfEach(texts, progress);
    // Texts of one length share a pass, so that the weights are read once for all of them.
    constexpr size_t tokensPerBatch = 256;
    std::vector<std::vector<double>> all(texts.size());
    std::vector<std::vector<size_t>> batches;
    std::map<size_t, size_t> openBatch;  // by length
    for (size_t i = 0; i < texts.size(); ++i) {
        const size_t length = streamOf(texts[i]).tokens.size();
        if (length == 0 || (window_ > 0 && length > window_)) {
            all[i] = probabilities(texts[i], {});
            continue;
        }
        if (!openBatch.contains(length) || batches[openBatch[length]].size() * length >= tokensPerBatch) {
            openBatch[length] = batches.size();
            batches.emplace_back();
        }
        batches[openBatch[length]].push_back(i);
    }
    nn::inBatches(network_->parameters, batches.size(), 1, progress, [&](nn::Tape& tape, size_t index, size_t) {
        const std::vector<size_t>& batch = batches[index];
        const size_t length = streamOf(texts[batch.front()]).tokens.size();
        nn::Indices inputs(batch.size() * length);
        nn::Indices rows;
        std::vector<WordId> targets;
        for (size_t sequence = 0; sequence < batch.size(); ++sequence) {
            const Stream text = streamOf(texts[batch[sequence]]);
            for (size_t step = 0; step < length; ++step) {
                rows.push_back(network_->inputMode == InputMode::Stream ? step * batch.size() + sequence : rows.size());
                inputs[rows.back()] = step == 0 ? text.opening : text.tokens[step - 1];
                targets.push_back(text.tokens[step]);
            }
        }
        std::vector<double> found(rows.size());
        score(gather(network_->states(tape, inputs, batch.size(), {}), rows), {0, targets}, 0, found.data());
        for (auto next = found.begin(); const size_t text : batch) {
            all[text].assign(texts[text].tokens.size() - length, NAN);
            all[text].insert(all[text].end(), next, next + static_cast<ptrdiff_t>(length));
            next += static_cast<ptrdiff_t>(length);
        }
    });
    return all;
}

Encoding NeuralLm::tokensRead(std::string_view text, std::string_view second) const {
    Encoding encoding = lexicon_.read(text, second, SIZE_MAX);
    // A network that was trained on single sentences starts afresh at each, as it does in next().
    const auto last =
        std::ranges::find(encoding.tokens.rbegin(), encoding.tokens.rend(), true, &Encoding::Token::special);
    if (network_->bySentence && last != encoding.tokens.rend())
        encoding.tokens.erase(encoding.tokens.begin(), last.base() - 1);
    encoding.cutTo(network_->inputMode == InputMode::Window ? window_ : Contextual::longestRecurrence);
    return encoding;
}

Readout NeuralLm::readOut(nn::Tape& tape, const Encoding& encoding, size_t position) const {
    nn::Indices tokens = encoding.each(&Encoding::Token::id);
    if (network_->inputMode == InputMode::Ngram) {
        tokens = ngramBefore({tokens.front(), std::span(tokens).subspan(1)}, position);
        position = 0;
    }
    return {gather(network_->states(tape, tokens, 1, {}), {static_cast<uint32_t>(position)}), *network_->output};
}

CausalLm::IncrementalDecoder NeuralLm::incrementalDecoder() const {
    return [this, state = nn::RecurrentState(), cache = nn::KvCache(), start = size_t{0},
            read = size_t{0}](const LmText& whole) mutable {
        const Stream text = openPartOf(whole);
        const size_t end = text.tokens.size() + 1;
        const size_t skipped = whole.tokens.size() - text.tokens.size();
        if (std::exchange(start, skipped + windowStart(end - 1)) != skipped + windowStart(end - 1) || read >= end) {
            state.clear();
            cache.truncate(0);
            read = windowStart(end - 1);
        }
        const nn::Indices inputs =
            network_->inputMode == InputMode::Ngram
                ? ngramBefore(text, end - 1)
                : text.inputs(static_cast<ptrdiff_t>(std::exchange(read, end)), static_cast<ptrdiff_t>(end));
        nn::Tape tape(network_->parameters, availableThreads());
        const nn::Value states = network_->states(tape, inputs, 1, {&state, &cache});
        return network_->output->distribution(gather(states, {static_cast<uint32_t>(states.rows() - 1)}));
    };
}

CausalLm::DraftVerifier NeuralLm::draftVerifier() const {
    if (network_->inputMode != InputMode::Window) return {};
    return [this, cache = nn::KvCache(), read = nn::Indices(), start = size_t{0}](
               const LmText& whole, std::span<const WordId> draft) mutable {
        const Stream text = openPartOf(whole);
        const size_t position = text.tokens.size();
        const size_t first = windowStart(position);
        nn::Indices inputs = text.inputs(static_cast<ptrdiff_t>(first), static_cast<ptrdiff_t>(position + 1));
        const bool moved =
            std::exchange(start, whole.tokens.size() - position + first) != whole.tokens.size() - position + first;
        const size_t kept =
            moved ? 0 : std::ranges::mismatch(read, std::span(inputs).first(inputs.size() - 1)).in1 - read.begin();
        cache.truncate(kept);
        // A new window is read without the draft, as in greedy decoding, so that the two agree bit for bit.
        nn::Indices asked{static_cast<uint32_t>(inputs.size() - 1 - kept)};
        for (const WordId token : draft) {
            if (kept == 0 || windowStart(position + asked.size()) != first ||
                (network_->bySentence && token == text.opening))
                break;
            inputs.push_back(token);
            asked.push_back(asked.back() + 1);
        }
        read = std::move(inputs);
        nn::Tape tape(network_->parameters, availableThreads());
        const nn::Indices fresh(read.begin() + static_cast<ptrdiff_t>(kept), read.end());
        return network_->output->likeliest(gather(network_->states(tape, fresh, 1, {.cache = &cache}), asked));
    };
}

void NeuralLm::forward(nn::Tape& tape, const LmText& text) const {
    network_->states(tape, streamOf(text).inputs(0, std::ssize(text.tokens) + 1), 1, {});
}

size_t NeuralLm::reach() const {
    return window_ > 0 ? window_ : network_->body->reach() > 0 ? network_->body->reach() : SIZE_MAX;
}

std::string NeuralLm::context() const {
    if (reach() == SIZE_MAX) return "all so far";
    if (network_->bySentence) return fmt::format("up to {} of its sentence", countOf(window_, "token"));
    const bool varies = stride_ > 1 && network_->inputMode != InputMode::Ngram;
    return varies ? fmt::format("{} to {} tokens", window_ + 1 - stride_, window_) : countOf(reach(), "token");
}

std::shared_ptr<const CausalLm> NeuralLm::withContext(size_t tokens, size_t stride) const {
    if (network_->inputMode == InputMode::Ngram && tokens >= window_) return nullptr;
    if (const size_t most = network_->body->reach(); most > 0 && tokens > most)
        throw Error("This model can see at most {}, so --context must be {} or less.", countOf(most, "token"), most);
    if (stride > tokens) throw UsageError("--stride {} would skip tokens. It can be {} at most.", stride, tokens);
    const auto narrowed = std::make_shared<NeuralLm>(*this);
    narrowed->window_ = tokens;
    narrowed->stride_ = stride > 0 ? stride : (tokens + 1) / 2;
    return narrowed;
}

std::optional<WordId> NeuralLm::find(std::string_view word) const {
    // In byte-level BPE, a whole word is the token that begins with a space.
    const auto whole =
        lexicon_.bytePairs() != nullptr ? DenseVectors::find(pieceName(fmt::format(" {}", word))) : std::nullopt;
    return whole ? whole : DenseVectors::find(word);
}

}  // namespace lexiscope::neural
