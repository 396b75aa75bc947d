#include "core/models/tasks/features.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>

#include <algorithm>
#include <atomic>
#include <deque>

#include "core/api/word_vectors.h"
#include "core/base/random.h"
#include "core/base/strings.h"
#include "core/eval/word_states.h"
#include "core/kernels/neural.h"

namespace lexiscope::neural {
namespace {

using Halves = std::vector<qfloat16>;

std::vector<size_t> firstRowsOf(const Features::Request& request) {
    std::vector<size_t> firsts{0};
    for (const Example& example : request.task.examples) {
        firsts.push_back(firsts.back() + (request.task.kind == Dataset::Kind::Pairs ? 2
                                          : request.rows == Features::Rows::All     ? example.labels.size()
                                                                                    : example.labelled()));
    }
    return firsts;
}

/// Computes features on one thread.
class Extractor {
public:
    Extractor(const Features::Request& request, const Model& model)
        : request_(request), vectors_(dynamic_cast<const WordVectors*>(&model)), row_(featureWidth(request.base)) {
        if (const auto* contextual = dynamic_cast<const Contextual*>(&model)) states_.emplace(*contextual);
    }

    Halves of(std::span<const Example> examples) {
        const bool byWord = request_.task.kind == Dataset::Kind::Tokens;
        std::vector<Words> sentences;
        for (const Example& example : examples) {
            sentences.push_back(byWord ? example.words : wordsOf(example.text));
            if (request_.task.kind == Dataset::Kind::Pairs) sentences.push_back(wordsOf(example.second));
        }
        const std::vector<Matrix> layers = states_ ? states_->of(sentences, 1) : staticEmbeddings(sentences);
        Halves result;
        for (size_t i = 0, first = 0; i < sentences.size(); first += sentences[i++].size()) {
            if (!byWord) appendMean(layers, first, sentences[i].size(), result);
            for (size_t word = 0; byWord && word < sentences[i].size(); ++word) {
                if (request_.rows == Features::Rows::All || !examples[i].labels[word].empty())
                    appendMean(layers, first + word, 1, result);
            }
        }
        return result;
    }

private:
    std::vector<Matrix> staticEmbeddings(const std::vector<Words>& sentences) const {
        Words all;
        for (const Words& sentence : sentences) all.insert(all.end(), sentence.begin(), sentence.end());
        std::vector<Matrix> layers;
        Matrix& rows = layers.emplace_back(all.size(), vectors_->dimension());
        for (size_t i = 0; i < all.size(); ++i) {
            const auto word = vectors_->findInAnyCase(all[i]);
            if (word && !request_.untrained) std::ranges::copy(vectors_->vector(*word), rows.row(i).begin());
            if (word && request_.untrained)
                std::ranges::generate(rows.row(i),
                                      [random = Random(1).fork(*word)]() mutable { return random.uniform() - 0.5F; });
        }
        return layers;
    }

    void appendMean(const std::vector<Matrix>& layers, size_t first, size_t count, Halves& out) {
        constexpr float largestHalf = 65504;
        for (const Matrix& layer : layers) {
            std::ranges::fill(row_, 0.0F);
            const std::span own = std::span(row_).first(layer.columns());
            for (size_t word = first; word < first + count; ++word)
                addScaled(own, 1 / static_cast<float>(count), layer.row(word));
            for (float& value : own) value = std::clamp(value, -largestHalf, largestHalf);
            for (size_t i = own.size(); i < row_.size(); ++i) row_[i] = row_[i - own.size()];
            out.resize(out.size() + row_.size());
            qFloatToFloat16(&out[out.size() - row_.size()], row_.data(), std::ssize(row_));
        }
    }

    const Features::Request& request_;
    const WordVectors* vectors_;
    std::optional<WordStates> states_;
    Vector row_;
};

void extract(const Features::Request& request, const Progress& progress,
             const std::function<void(const Halves&)>& take) {
    const bool contextual = dynamic_cast<const Contextual*>(request.base.model.get()) != nullptr;
    const auto model = request.untrained && contextual ? request.base.untrained() : request.base.model;
    const std::span examples = request.task.examples;
    // Batches of a few hundred words are large enough for fast matrix products and small enough for the CPU cache.
    std::vector<size_t> cuts{0};
    for (size_t i = 0, bytes = 0; i < examples.size(); ++i) {
        bytes += examples[i].text.size() + examples[i].second.size();
        if (bytes < 3000 && i + 1 < examples.size()) continue;
        cuts.push_back(i + 1);
        bytes = 0;
    }
    std::deque<Extractor> extractors;
    while (extractors.size() < std::min<size_t>(availableThreads(), cuts.size() - 1))
        extractors.emplace_back(request, *model);
    for (size_t first = 0; first + 1 < cuts.size();) {
        progress.step("Extracting features", static_cast<double>(first) / static_cast<double>(cuts.size()));
        std::vector<Halves> parts(std::min(4 * extractors.size(), cuts.size() - 1 - first));
        std::atomic<size_t> next = 0;
        onThreads(static_cast<int>(extractors.size()), [&](int thread) {
            for (size_t i = next++; i < parts.size(); i = next++)
                parts[i] =
                    extractors[thread].of(examples.subspan(cuts[first + i], cuts[first + i + 1] - cuts[first + i]));
        });
        std::ranges::for_each(parts, take);
        first += parts.size();
    }
}

/// Deletes the least recently used files until the cache has room for `wanted` bytes. Files used in the last hour stay.
void makeRoom(const Path& folder, uint64_t wanted) {
    constexpr uint64_t capacity = 8'000'000'000;
    std::filesystem::create_directories(folder);
    for (const QFileInfo& file : QDir(qString(folder.string())).entryInfoList(QDir::Files, QDir::Time)) {
        wanted += file.size();
        if (wanted > capacity && file.lastModified().addSecs(3600) < QDateTime::currentDateTime())
            QFile::remove(file.filePath());
    }
}

}  // namespace

std::vector<Contextual::LayerShape> layersOf(const Base& base) {
    if (const auto* contextual = dynamic_cast<const Contextual*>(base.model.get())) return contextual->layerShapes();
    return {
        {"vectors", dynamic_cast<const WordVectors&>(*base.model).dimension(), Contextual::LayerShape::Reach::Token}};
}

size_t featureWidth(const Base& base) {
    return std::ranges::max(layersOf(base), {}, &Contextual::LayerShape::width).width;
}

uint64_t Features::Request::bytes() const {
    return firstRowsOf(*this).back() * layersOf(base).size() * featureWidth(base) * sizeof(qfloat16);
}

Path Features::Request::file() const {
    constexpr size_t fewestExamples = 200;
    if (base.cache.empty() || task.examples.size() < fewestExamples) return {};
    QCryptographicHash hash(QCryptographicHash::Blake2b_256);
    hash.addData(fmt::format("1 {} {} {}", base.key, untrained, task.kindName()));
    for (const Example& example : task.examples) {
        std::string line =
            fmt::format("\xFF{}\xFE{}\xFE{}\xFE", example.text, example.second, join(example.words, "\xFD"));
        for (const std::string& label : example.labels) line += rows == Rows::All || !label.empty() ? '1' : '0';
        hash.addData(line);
    }
    return base.cache / (hash.result().toHex().toStdString() + ".f16");
}

Features::Features(const Request& request, const Progress& progress)
    : firstRows_(firstRowsOf(request)),
      layers_(layersOf(request.base).size()),
      width_(featureWidth(request.base)),
      ones_(width_, 1),
      zeros_(width_) {
    const Path path = request.file();
    if (path.empty()) {
        extract(request, progress, [this](const Halves& part) { own_.insert(own_.end(), part.begin(), part.end()); });
        values_ = own_.data();
        return;
    }
    if (std::error_code missing; file_size(path, missing) != request.bytes()) {
        makeRoom(path.parent_path(), request.bytes());
        OutputFile out(path);
        extract(request, progress, [&](const Halves& part) {
            out.write({reinterpret_cast<const char*>(part.data()), part.size() * sizeof(qfloat16)});
        });
        out.commit();
    }
    file_ = std::make_unique<QFile>(path);
    if (file_->open(QIODevice::ReadOnly)) values_ = reinterpret_cast<const qfloat16*>(file_->map(0, file_->size()));
    if (values_ == nullptr) throw Error("{} cannot be read: {}.", path.string(), file_->errorString().toStdString());
    file_->setFileTime(QDateTime::currentDateTime(), QFileDevice::FileModificationTime);
}

void Features::read(size_t row, size_t layer, bool normalised, std::span<float> out) const {
    qFloatFromFloat16(out.data(), values_ + (row * layers_ + layer) * width_, std::ssize(out));
    if (normalised)
        kernels::normaliseRow({ones_.data(), zeros_.data(), 1e-12F, true}, out.data(), out.data(), out.size());
}

}  // namespace lexiscope::neural
