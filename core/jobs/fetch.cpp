#include "core/jobs/fetch.h"

#include <QEventLoop>
#include <QFile>
#include <QNetworkAccessManager>
#include <QNetworkProxyFactory>
#include <QNetworkReply>
#include <QTimer>

#include "core/base/strings.h"

namespace lexiscope {
namespace {

bool hasChecksum(const Path& path, const RemoteFile& remote) {
    QFile file(path);
    QCryptographicHash hash(remote.algorithm);
    return file.open(QIODevice::ReadOnly) && hash.addData(&file) &&
           hash.result().toHex().toStdString() == remote.checksum;
}

/// Appends the rest of the remote file to `part`.
void transfer(const RemoteFile& remote, QFile& part, const Progress& progress) {
    QNetworkRequest request(QUrl(qString(remote.url)));
    request.setTransferTimeout(30000);
    request.setRawHeader("Accept-Encoding", "identity");  // ranges and checksums are of the file itself
    if (part.size() > 0) request.setRawHeader("Range", QString("bytes=%1-").arg(part.size()).toLatin1());
    QNetworkProxyFactory::setUseSystemConfiguration(true);
    QNetworkAccessManager network;
    const std::unique_ptr<QNetworkReply> reply(network.get(request));
    const auto status = [&] { return reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt(); };

    QEventLoop loop;
    bool first = true;
    QObject::connect(reply.get(), &QNetworkReply::readyRead, &loop, [&] {
        const QByteArray bytes = reply->readAll();
        if (status() != 200 && status() != 206) return;
        if (std::exchange(first, false) && status() == 200) part.resize(0);  // the server ignored the range
        if (part.write(bytes) != bytes.size()) reply->abort();
    });
    QTimer ticker;
    QObject::connect(&ticker, &QTimer::timeout, &loop, [&] {
        progress.onReport("Downloading",
                          std::min(1.0, static_cast<double>(part.size()) / static_cast<double>(remote.bytes)));
        if (progress.stopRequested()) reply->abort();
    });
    ticker.start(50);
    QObject::connect(reply.get(), &QNetworkReply::finished, &loop, &QEventLoop::quit);
    loop.exec();

    if (!part.flush() || part.error() != QFile::NoError)
        throw Error("{} cannot be written: {}.", part.fileName().toStdString(), part.errorString().toStdString());
    if (progress.stopRequested()) throw Cancelled();
    constexpr int nothingLeftToSend = 416;
    if (reply->error() == QNetworkReply::NoError || status() == nothingLeftToSend) return;
    if (status() >= 400)
        throw Error("{} answered with HTTP status {}. If you have the file, open it instead.", remote.url, status());
    if (status() != 0)
        throw Error("The connection broke after {} of {}. Try again, and the download goes on from there.",
                    formatBytes(part.size()), remote.url);
    throw Error("{} cannot be reached ({}). You may be offline. If you have the file, open it instead.", remote.url,
                reply->errorString().toStdString());
}

}  // namespace

void fetchFile(const RemoteFile& remote, const Path& target, const Progress& progress) {
    if (hasChecksum(target, remote)) return;
    std::filesystem::create_directories(target.parent_path());
    const Path partial = target.string() + ".part";
    QFile part(partial);
    if (!part.open(QIODevice::Append))
        throw Error("{} cannot be written: {}.", partial.string(), part.errorString().toStdString());
    transfer(remote, part, progress);
    if (!hasChecksum(partial, remote)) {
        part.remove();
        throw Error(
            "{} arrived with the wrong checksum, and was deleted. It was damaged on the way or has changed; try again.",
            remote.url);
    }
    std::filesystem::rename(partial, target);
}

}  // namespace lexiscope
