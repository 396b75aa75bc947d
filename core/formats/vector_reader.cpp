#include <algorithm>
#include <cstring>
#include <map>

#include "core/base/limits.h"
#include "core/formats/rows.h"
#include "core/formats/vector_collector.h"

namespace lexiscope {
namespace {

using Fields = std::vector<std::string_view>;

struct Header {
    size_t rows;
    size_t dimension;
};

std::optional<Header> parseHeader(std::string_view line) {
    const Fields fields = splitFields(trimmed(line));
    if (fields.size() != 2) return std::nullopt;
    const int64_t rows = parseNumber<int64_t>(fields[0]).value_or(-1);
    const int64_t dimension = parseNumber<int64_t>(fields[1]).value_or(0);
    if (rows < 0 || dimension < 1 || dimension > INT32_MAX) return std::nullopt;
    return Header{static_cast<size_t>(rows), static_cast<size_t>(dimension)};
}

/// Counts the numbers at the end of a row. The first field is always the word, even if it looks like a number.
size_t trailingNumbers(std::string_view line) {
    const Fields fields = splitFields(trimmed(line));
    if (fields.empty()) return 0;
    return std::find_if_not(fields.rbegin(), fields.rend() - 1, NumberReader::isNumber) - fields.rbegin();
}

/// Returns the commonest count of trailing numbers, since a word such as "gate 12" adds one to its row's count.
size_t usualNumbers(std::span<const std::string> lines) {
    std::map<size_t, size_t> votes;
    size_t usual = 0;
    for (const std::string& line : lines) {
        const size_t count = trailingNumbers(line);
        if (++votes[count] > votes[usual]) usual = count;
    }
    return usual;
}

void refuseOtherKinds(std::string_view start, const std::string& name) {
    const auto refuse = [&](std::string_view what) { throw Error("{} is {}", name, what); };
    if (looksLikeHtml(start)) refuse("a web page (HTML), not vectors. The download probably failed; fetch it again.");
    if (start.starts_with("version https://git-lfs")) refuse("a Git LFS pointer, not vectors. Run git lfs pull first.");
    if (start.starts_with("\x80") || start.starts_with("\x93NUMPY")) {
        refuse("a Python pickle or NumPy array. Save the vectors with gensim's save_word2vec_format first.");
    }
}

/// word2vec's text and binary formats share a header. A binary body is neither a row of numbers nor text.
bool isBinary(std::string_view body, size_t dimension) {
    if (trailingNumbers(body.substr(0, body.find_first_of("\r\n"))) >= dimension) return false;
    const std::string_view floats = body.substr(std::min(body.size(), body.find(' ')), 4 * dimension + 1);
    return std::ranges::any_of(body, [](char c) { return static_cast<unsigned char>(c) < ' ' && !isAsciiSpace(c); }) ||
           !isUtf8(floats);
}

void readBinary(InputFile& file, std::string buffer, const Header& header, const std::string& encoding,
                VectorCollector& collector) {
    QStringDecoder decoder = decoderFor(encoding);
    const bool converts = std::string_view(decoder.name()) != "UTF-8";
    collector.begin("word2vec binary", header.dimension, header.rows);
    const size_t rowBytes = header.dimension * sizeof(float);
    std::vector<float> row;
    for (size_t position = 0; !collector.full();) {
        position = std::min(buffer.size(), buffer.find_first_not_of('\n', position));
        const size_t space = buffer.find(' ', position);
        const std::string_view word = std::string_view(buffer).substr(position, space - position);
        if (space != std::string::npos && space + 1 + rowBytes <= buffer.size()) {
            row.resize(header.dimension);
            std::memcpy(row.data(), buffer.data() + space + 1, rowBytes);
            decoder.resetState();
            collector.add(converts ? QString(decoder.decode(word)).toStdString() : word, row, "word",
                          collector.rowsSeen() + 1);
            position = space + 1 + rowBytes;
            continue;
        }
        if (word.size() > limits::wordBytes)
            throw Error("{} is damaged: word {} is over {} long.", file.name(), withCommas(collector.rowsSeen() + 1),
                        formatBytes(limits::wordBytes));
        const std::string unfinished = inQuotes(word);
        buffer.erase(0, std::exchange(position, 0));
        if (file.readSome(buffer)) continue;
        if (buffer.empty()) return;
        throw Error("{} is cut off in word {} of {}, {}. Get a fresh copy.", file.name(),
                    withCommas(collector.rowsSeen() + 1), withCommas(header.rows), unfinished);
    }
}

void readWordRows(TextReader& reader, size_t dimension, bool hasHeader, VectorCollector& collector) {
    std::vector<std::string> numbered;
    while (!collector.full()) {
        const auto line = reader.nextUncheckedLine();
        if (!line) break;
        const Fields fields = splitFields(*line);
        if (fields.empty() || std::exchange(hasHeader, false)) continue;
        // gensim writes the empty word as a row that starts with its separator.
        if (fields.size() == dimension && line->starts_with(' ') && NumberReader::isNumber(fields[0])) {
            collector.addFields("", fields, reader.lineNumber());
            continue;
        }
        if (fields.size() <= dimension) {
            throw reader.errorHere(fmt::format("the row of {} has {} where {} are expected. It is short or cut off.",
                                               inQuotes(fields[0]), countOf(fields.size() - 1, "number"), dimension));
        }
        const size_t wordFields = fields.size() - dimension;
        const std::string_view word(fields[0].begin(), fields[wordFields - 1].end());
        if (wordFields > 1 && NumberReader::isNumber(fields[wordFields - 1])) numbered.push_back(inQuotes(word));
        collector.addFields(word, std::span(fields).last(dimension), reader.lineNumber());
    }
    if (!numbered.empty()) {
        collector.warn(fmt::format("A number before the last {} was read as part of the word: {}.", dimension,
                                   listSome(numbered)));
    }
}

/// Returns the only visible file in `folder` that `fits`. Otherwise throws an error made of `what` and `advice`.
Path onlyFileIn(const Path& folder, std::string_view what, std::string_view advice,
                const std::function<bool(const Path&)>& fits) {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        const Path name = entry.path().filename();
        if (entry.is_regular_file() && !isHidden(name) && fits(entry.path())) found.push_back(name.string());
    }
    if (found.size() == 1) return folder / found.front();
    std::ranges::sort(found);
    throw Error("{} should hold one file of {}, but has {}. {}", folder.string(), what,
                found.empty() ? "none" : listSome(found), advice);
}

bool namedLikeLabels(const Path& path) {
    const QString name = qString(path.filename().string()).toLower();
    return name.contains("meta") || name.contains("label");
}

/// Whether a file's first lines are tab-separated numbers with no word before them.
bool looksLikeProjectorRows(const std::vector<std::string>& firstLines) {
    return !firstLines.empty() && std::ranges::all_of(firstLines, [](const std::string& line) {
        return trimmed(line).find('\t') != std::string::npos &&
               std::ranges::all_of(splitFields(line), NumberReader::isNumber);
    });
}

/// Returns the file of vectors in a folder of Embedding Projector files. Throws unless there is exactly one.
Path projectorVectorsIn(const Path& folder, const std::string& encoding) {
    return onlyFileIn(folder, "Embedding Projector vectors", "Choose the file to import.", [&](const Path& path) {
        return !namedLikeLabels(path) && looksLikeProjectorRows(firstLinesOf(path, encoding));
    });
}

/// Reads the words for a file of Projector vectors from `options.labels`, or else from the metadata beside that file.
std::vector<std::string> readProjectorLabels(const Path& vectors, const VectorFileOptions& options) {
    const auto isMetadata = [&](const Path& path) { return namedLikeLabels(path) && !equivalent(path, vectors); };
    Path metadata = options.labels;
    if (metadata.empty())
        metadata = onlyFileIn(std::filesystem::absolute(vectors).parent_path(),
                              "labels for these Embedding Projector vectors, with “meta” or “label” in its name",
                              "Name the labels with --labels.", isMetadata);
    std::vector<std::string> labels = readLines(metadata, options.encoding);
    std::erase(labels, "");
    // Only metadata of several columns has a header row.
    if (!labels.empty() && trimmed(labels[0]).find('\t') != std::string::npos) labels.erase(labels.begin());
    for (std::string& label : labels) label = label.substr(0, label.find('\t'));
    return labels;
}

void readProjectorRows(TextReader& reader, const std::string& name, const std::vector<std::string>& labels,
                       size_t dimension, VectorCollector& collector) {
    size_t rows = 0;
    while (const auto line = reader.nextLine()) {
        const Fields fields = splitFields(*line);
        if (fields.empty()) continue;
        if (fields.size() != dimension) {
            throw reader.errorHere(
                fmt::format("{} where {} are expected.", countOf(fields.size(), "number"), dimension));
        }
        if (rows < labels.size() && !collector.full()) collector.addFields(labels[rows], fields, reader.lineNumber());
        ++rows;
    }
    if (rows != labels.size()) {
        throw Error("{} has {} but its metadata has {}. Each vector needs one, and one-column metadata has no header.",
                    name, countOf(rows, "vector"), countOf(labels.size(), "label"));
    }
}

void readText(const Path& path, InputFile& file, std::string start, const VectorFileOptions& options,
              VectorCollector& collector) {
    const std::vector<std::string> first = firstLinesOf(path, options.encoding);
    if (first.empty()) return;
    TextReader reader(file, options.encoding, std::move(start));
    const auto header = parseHeader(first[0]);
    if (looksLikeProjectorRows(first)) {
        const size_t dimension = splitFields(first[0]).size();
        collector.begin("Embedding Projector", dimension, std::nullopt);
        readProjectorRows(reader, file.name(), readProjectorLabels(path, options), dimension, collector);
    } else if (header) {
        const auto rows = std::span(first).subspan(1);
        const auto tooLong = [&](const std::string& row) { return trailingNumbers(row) > header->dimension; };
        if (rows.size() > 1 && std::ranges::all_of(rows, tooLong)) {
            throw Error("{}, line 1: the header says {} but the rows have {}. Correct the header.", file.name(),
                        countOf(header->dimension, "dimension"), usualNumbers(rows));
        }
        collector.begin("word2vec text", header->dimension, header->rows);
        readWordRows(reader, header->dimension, true, collector);
    } else if (const size_t dimension = usualNumbers(first); dimension > 0) {
        collector.begin("GloVe text", dimension, std::nullopt);
        readWordRows(reader, dimension, false, collector);
    } else {
        throw Error(
            "{} does not hold word vectors: it starts with {}, not with a word and its numbers separated by "
            "spaces or tabs.",
            file.name(), inQuotes(first[0]));
    }
}

}  // namespace

VectorFile readVectorFile(const Path& path, const VectorFileOptions& options, const Progress& progress) {
    if (std::filesystem::is_directory(path)) {
        return readVectorFile(projectorVectorsIn(path, options.encoding), options, progress);
    }
    InputFile file(path);
    if (file.name() != path && InputFile(path).nextMember())
        throw Error("{} holds several files. Unpack it and import the one you want.", path.string());
    std::string start;
    file.readSome(start);
    refuseOtherKinds(start, file.name());

    VectorCollector collector(file, options, progress);
    const size_t body = std::min(start.size() - 1, start.find('\n')) + 1;
    const auto header = parseHeader(std::string_view(start).substr(0, body));
    if (header && isBinary(std::string_view(start).substr(body), header->dimension)) {
        readBinary(file, start.substr(body), *header, options.encoding, collector);
    } else {
        readText(path, file, std::move(start), options, collector);
    }
    file.verifyRest();
    return std::move(collector).finish();
}

}  // namespace lexiscope
