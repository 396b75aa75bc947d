#include "core/jobs/hub.h"

#include <QFile>
#include <QNetworkAccessManager>
#include <QNetworkProxyFactory>
#include <QNetworkReply>
#include <QRegularExpression>

#include "core/base/strings.h"
#include "core/formats/hub_cache.h"
#include "core/jobs/fetch.h"
#include "core/models/transformer/published.h"

namespace lexiscope {
namespace {

/// The server's answer about one file.
struct FileFacts {
    int status = 0;  ///< 0 if it was not reached.
    std::string problem;
    std::string commit;
    std::string tag;
    uint64_t bytes = 0;
    QUrl url;
};

/// These become names in the cache, so they must be nothing else.
bool isHash(const std::string& text) {
    return (text.size() == 40 || text.size() == 64) && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

class HubModel {
public:
    HubModel(std::string repository, std::string revision, const Progress& progress)
        : repository_(std::move(repository)),
          revision_(std::move(revision)),
          cache_(repository_),
          progress_(progress) {}

    neural::HubVersion download() {
        if (QRegularExpression("^(1|on|yes|true)$").match(qEnvironmentVariable("HF_HUB_OFFLINE").toLower()).hasMatch())
            return cached("HF_HUB_OFFLINE is set");
        const FileFacts config = ask("config.json", revision_);
        if (config.status == 0)
            return cached(fmt::format("{} cannot be reached ({})", endpoint_.host().toStdString(), config.problem));
        if (config.status >= 400) throw refusal(config, "config.json");
        commit_ = config.commit;
        store("config.json", config);
        // Before anything large is fetched for it.
        const bool bytes = neural::Published(readCheckpointConfig(folder())).readsBytes();
        fetch("tokenizer_config.json");
        fetch("sentence_bert_config.json");
        if (!fetch("tokenizer.json") && fetch(bytes ? "vocab.json" : "vocab.txt") && bytes) fetch("merges.txt");
        fetchWeights();
        if (revision_ != commit_) {
            create_directories(cache_.reference(revision_).parent_path());
            writeFile(cache_.reference(revision_), commit_);
        }
        return {repository_, commit_};
    }

private:
    Path folder() const { return cache_.snapshot(commit_); }

    neural::HubVersion cached(const std::string& why) const {
        QFile reference(cache_.reference(revision_));
        const std::string commit =
            reference.open(QIODevice::ReadOnly) ? reference.readAll().trimmed().toStdString() : revision_;
        if (isHash(commit) && exists(cache_.snapshot(commit) / "config.json")) return {repository_, commit};
        throw Error("{}, and {} is not in the cache. If you have its files, import their folder.", why, repository_);
    }

    void fetchWeights() {
        if (fetch("model.safetensors")) return;
        const std::string index = "model.safetensors.index.json";
        if (!fetch(index)) {
            if (ask("pytorch_model.bin", commit_).status < 400) throw onlyPickled(repository_);
            throw Error("{} has no model.safetensors. Weights in other formats, such as pickles, are never read.",
                        repository_);
        }
        for (const std::string& shard : shardsOf(folder() / index)) {
            if (!fetch(shard)) throw Error("{} lacks {}, which its index lists.", repository_, shard);
        }
    }

    /// False if the model has no such file.
    bool fetch(const std::string& file) {
        if (exists(folder() / file)) return true;
        const FileFacts facts = ask(file, commit_);
        if (facts.status == 404) return false;
        if (facts.status == 0 || facts.status >= 400) throw refusal(facts, file);
        store(file, facts);
        return true;
    }

    void store(const std::string& file, const FileFacts& facts) const {
        if (!isHash(commit_) || !isHash(facts.tag))
            throw Error("{} did not answer as a Hugging Face hub does: it gave no commit or checksum.",
                        endpoint_.host().toStdString());
        if (exists(folder() / file)) return;
        const bool large = facts.tag.size() == 64;
        fetchFile({facts.url.toEncoded().toStdString(), facts.bytes,
                   large ? QCryptographicHash::Sha256 : QCryptographicHash::Sha1, facts.tag,
                   large ? "" : fmt::format("blob {}{}", facts.bytes, '\0'), authorizationFor(facts.url)},
                  cache_.blob(facts.tag), progress_);
        create_directories(folder());
        remove(folder() / file);  // a link whose blob has gone
        create_symlink(cache_.blob(facts.tag).lexically_relative(folder()), folder() / file);
    }

    std::string authorizationFor(const QUrl& url) const {
        const bool own = url.scheme() == endpoint_.scheme() && url.authority() == endpoint_.authority();
        return own && !qEnvironmentVariableIsEmpty("HF_TOKEN") ? "Bearer " + qgetenv("HF_TOKEN").trimmed().toStdString()
                                                               : "";
    }

    FileFacts ask(const std::string& file, const std::string& revision) {
        const auto encoded = [](const std::string& part) {
            return QUrl::toPercentEncoding(qString(part)).toStdString();
        };
        QUrl url = QUrl::fromEncoded(QByteArray::fromStdString(
            fmt::format("{}/{}/resolve/{}/{}", endpoint_.toEncoded(QUrl::StripTrailingSlash).toStdString(), repository_,
                        encoded(revision), encoded(file))));
        // A redirect within the hub is followed. One that leaves it points at the file, and its headers describe that.
        constexpr int mostRedirects = 10;
        for (int redirects = 0;; ++redirects) {
            const std::unique_ptr<QNetworkReply> reply = head(url);
            const QUrl target = reply->attribute(QNetworkRequest::RedirectionTargetAttribute).toUrl();
            if (!target.isEmpty()) url = url.resolved(target);
            if (!target.isEmpty() && target.isRelative() && redirects < mostRedirects) continue;
            const auto header = [&](const char* name, const char* otherwise) {
                return reply->rawHeader(reply->hasRawHeader(name) ? name : otherwise);
            };
            const int status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
            return {status,
                    status == 0 ? reply->errorString().toStdString() : reply->rawHeader("X-Error-Code").toStdString(),
                    reply->rawHeader("X-Repo-Commit").toStdString(),
                    header("X-Linked-Etag", "ETag").replace("W/", "").replace('"', "").toStdString(),
                    header("X-Linked-Size", "Content-Length").toULongLong(),
                    url};
        }
    }

    std::unique_ptr<QNetworkReply> head(const QUrl& url) {
        progress_.step("Asking the hub", 0);
        QNetworkRequest request(url);
        request.setTransferTimeout(30000);
        request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
        request.setRawHeader("Accept-Encoding", "identity");
        if (const std::string token = authorizationFor(url); !token.empty())
            request.setRawHeader("Authorization", QByteArray::fromStdString(token));
        QNetworkProxyFactory::setUseSystemConfiguration(true);
        std::unique_ptr<QNetworkReply> reply(network_.head(request));
        awaitReply(*reply, progress_, [] {});
        return reply;
    }

    Error refusal(const FileFacts& facts, const std::string& file) const {
        if (facts.status == 0)
            return Error("The connection broke before {} arrived ({}). Try again to go on from there.", file,
                         facts.problem);
        if (facts.problem == "GatedRepo") {
            return Error("{} is gated. Accept its terms on huggingface.co, and put your access token in HF_TOKEN.",
                         repository_);
        }
        if (facts.problem == "RevisionNotFound")
            return Error("{} has no revision {}.", repository_, inQuotes(revision_));
        if (facts.problem == "EntryNotFound")
            return Error("{} has no {}, so it is not a model that can be read.", repository_, file);
        if (facts.status == 401 || facts.status == 403 || facts.status == 404) {
            return Error(
                "{} was not found (HTTP status {}). Check its spelling; a private or gated model needs HF_TOKEN.",
                repository_, facts.status);
        }
        return Error("The hub answered with HTTP status {} for {} of {}. Try again later.", facts.status, file,
                     repository_);
    }

    std::string repository_;
    std::string revision_;
    HubCache cache_;
    const Progress& progress_;
    QUrl endpoint_{qEnvironmentVariableIsEmpty("HF_ENDPOINT") ? "https://huggingface.co"
                                                              : qEnvironmentVariable("HF_ENDPOINT")};
    QNetworkAccessManager network_;
    std::string commit_;
};

}  // namespace

neural::HubVersion downloadFromHub(std::string_view source, const Progress& progress) {
    static const QRegularExpression form(R"(^hf:\s*((?:\w[\w.-]*/)?\w[\w.-]*)/?(?:@((?:\w[\w.-]*/)*\w[\w.-]*))?\s*$)");
    const QRegularExpressionMatch match = form.match(qString(source));
    if (!match.hasMatch())
        throw UsageError("{} is not of the form hf:OWNER/NAME, such as hf:distilbert/distilgpt2.", inQuotes(source));
    return HubModel(match.captured(1).toStdString(),
                    match.captured(2).isEmpty() ? "main" : match.captured(2).toStdString(), progress)
        .download();
}

Table knownCheckpoints() {
    Table table{{"Source", "Size", "Licence", "About"}};
    const auto add = [&](const char* repository, uint64_t megabytes, const char* licence, const char* about) {
        table.rows.push_back({fmt::format("{}{}", hubPrefix, repository),
                              Cell::figure(formatBytes(megabytes * 1'000'000)), licence, about});
    };
    add("google-bert/bert-base-uncased", 440, "Apache 2.0", "BERT: 12 × 12 heads, lower case");
    add("google-bert/bert-base-cased", 436, "Apache 2.0", "BERT that keeps case");
    add("google-bert/bert-base-multilingual-cased", 714, "Apache 2.0", "BERT for 104 languages");
    add("distilbert/distilbert-base-uncased", 268, "Apache 2.0", "BERT distilled to 6 layers");
    add("FacebookAI/roberta-base", 499, "MIT", "RoBERTa: BERT trained longer, on byte pairs");
    add("openai-community/gpt2", 548, "MIT", "GPT-2: 12 × 12 heads, left to right");
    add("distilbert/distilgpt2", 353, "Apache 2.0", "GPT-2 distilled to 6 layers");
    add("sentence-transformers/all-MiniLM-L6-v2", 91, "Apache 2.0", "Sentence vectors; it predicts no words");
    add("distilbert/distilbert-base-uncased-finetuned-sst-2-english", 268, "Apache 2.0", "Tuned for sentiment");
    add("dslim/bert-base-NER", 433, "MIT", "Tuned for named entities");
    add("distilbert/distilbert-base-cased-distilled-squad", 261, "Apache 2.0", "Tuned to answer questions");
    return table;
}

}  // namespace lexiscope
