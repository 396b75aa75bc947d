#include "core/formats/fasttext_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/base/text_reader.h"

namespace lexiscope {
namespace {

class FastTextReader {
public:
    FastTextReader(const Path& path, const Progress& progress) : file_(path), progress_(progress) {}

    FastTextFile read(size_t limit) && {
        readArguments();
        const std::vector<bool> kept = readDictionary(limit);
        part_ = "vectors";
        if (next<char>() != 0) throw quantised();
        const auto rows = next<uint64_t>();
        const size_t width = result_.dimension;
        if (next<uint64_t>() != width || rows < kept.size() + result_.scheme.buckets) throw damaged();
        const size_t wanted = result_.vocabulary.size() + result_.scheme.buckets;
        const double bytes = static_cast<double>(wanted + result_.vocabulary.size()) * static_cast<double>(4 * width);
        if (bytes > static_cast<double>(platform::availableMemory()))
            throw Error(
                "{} needs {:.1f} GB of memory, more than is free. Import its first words with --limit, or its "
                ".vec file.",
                file_.name(), bytes / 1e9);
        result_.pieces.reserve(wanted * width);
        std::vector<float> values(width);
        for (size_t row = 0; row < kept.size() + result_.scheme.buckets; ++row) {
            std::memcpy(values.data(), take(width * sizeof(float)), width * sizeof(float));
            if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
                throw Error("{}: row {} holds NaN or infinity. The run that made it probably diverged.", file_.name(),
                            withCommas(row + 1));
            if (row >= kept.size() || kept[row])
                result_.pieces.insert(result_.pieces.end(), values.begin(), values.end());
        }
        file_.verifyRest();
        return std::move(result_);
    }

private:
    Error damaged() const { return Error("{} is damaged in its {}. Get a fresh copy.", file_.name(), part_); }
    Error quantised() const {
        return Error(
            "{} is a quantised fastText model (.ftz), and quantisation is not supported. Import the .bin or "
            ".vec file that it was made from.",
            file_.name());
    }

    /// Consumes `size` bytes. The pointer is valid until the next call.
    const char* take(size_t size) {
        while (buffer_.size() - position_ < size) {
            progress_.step("Reading", file_.fractionRead());
            buffer_.erase(0, std::exchange(position_, 0));
            if (!file_.readSome(buffer_))
                throw Error("{} is cut off in its {}. Get a fresh copy.", file_.name(), part_);
        }
        return buffer_.data() + std::exchange(position_, position_ + size);
    }

    template <typename Value>
    Value next() {
        Value value;
        std::memcpy(&value, take(sizeof value), sizeof value);
        return value;
    }

    void readArguments() {
        const int32_t version = next<std::array<int32_t, 2>>()[1];
        if (version != 11 && version != 12)
            throw Error("{} is a fastText model of version {}; only 11 and 12 are read.", file_.name(), version);
        const auto [dimension, window, epochs, minCount, negatives, wordGrams, loss, model, buckets, shortest, longest,
                    updateRate] = next<std::array<int32_t, 12>>();
        next<double>();
        if (dimension < 1 || dimension > 100000 || std::min({buckets, shortest, longest}) < 0) throw damaged();
        result_.dimension = dimension;
        constexpr int32_t supervised = 3;
        if (model == supervised)
            result_.warnings.emplace_back("This is a classifier. Its word vectors were read, and its labels left out.");
        if (longest > 0 && (model != supervised || version > 11))
            result_.scheme = {static_cast<size_t>(shortest), static_cast<size_t>(longest),
                              static_cast<size_t>(buckets)};
    }

    /// Reads the vocabulary, and returns for each word whether it is kept.
    std::vector<bool> readDictionary(size_t limit) {
        part_ = "vocabulary";
        const auto [entries, words, labels] = next<std::array<int32_t, 3>>();
        const int64_t pruned = next<std::array<int64_t, 2>>()[1];
        if (pruned >= 0) throw quantised();  // only quantised models are pruned
        if (words < 1 || entries < words) throw damaged();
        Vocabulary& vocabulary = result_.vocabulary;
        std::vector<bool> kept;
        std::vector<std::string> broken;
        for (int32_t entry = 0; entry < entries; ++entry) {
            std::string word;
            for (char byte = next<char>(); byte != 0; byte = next<char>()) {
                word += byte;
                if (word.size() > limits::wordBytes) throw damaged();
            }
            const auto count = next<uint64_t>();
            next<char>();
            if (entry >= words) continue;
            const bool wanted = limit == 0 || vocabulary.size() < limit;
            if (wanted && !isUtf8(word)) broken.push_back(inQuotes(wholeQString(word).toStdString()));
            kept.push_back(wanted && isUtf8(word) && !vocabulary.words.find(word));
            if (kept.back()) vocabulary.add(word, count);
        }
        if (vocabulary.size() == 0) throw damaged();
        if (!broken.empty())
            result_.warnings.push_back(fmt::format("Left out words that are not UTF-8: {}.", listSome(broken)));
        return kept;
    }

    InputFile file_;
    const Progress& progress_;
    std::string buffer_;
    size_t position_ = 0;
    const char* part_ = "header";
    FastTextFile result_;
};

}  // namespace

bool looksLikeFastText(const Path& path) {
    if (std::filesystem::is_directory(path)) return false;
    std::string start;
    InputFile(path).readSome(start);
    return start.starts_with("\xBA\x16\x4F\x2F");
}

FastTextFile readFastText(const Path& path, size_t limit, const Progress& progress) {
    return FastTextReader(path, progress).read(limit);
}

}  // namespace lexiscope
